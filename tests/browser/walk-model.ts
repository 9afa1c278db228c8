// What the library and each browser tab should hold, by the rules that the manual gives. walk.spec.ts does each
// action both here and in the page.

export interface Tab {
  code: string;
  /** The name of the user's file on channel 0. */
  file?: string;
}
/** By the name of a pass, or of a file for `#include`, which has an extension. */
export type Content = Record<string, Tab>;

export const isNamedFile = (name: string): boolean => name.includes('.');

/** A project. Until its first change it has no `savedAt`, and is not in the library. */
export interface Item {
  id?: string;
  content: Content;
  savedAt?: number;
  isTrashed?: boolean;
}

/** A removed tab, or with `isFile` the file that was on it. */
export interface Piece {
  id?: string;
  home: Item;
  name: string;
  tab: Tab;
  isFile: boolean;
}

export class LibraryModel {
  items: Item[] = [];
  pieces: Piece[] = [];
  #clock = 0;

  save(item: Item, content: Content): void {
    if (!this.items.includes(item)) this.items.push(item);
    Object.assign(item, { content, savedAt: ++this.#clock, isTrashed: false });
  }

  get live(): Item[] {
    return this.items.filter((item) => !item.isTrashed).sort((a, b) => b.savedAt - a.savedAt);
  }
}

/** One tab of the browser. */
export class WindowModel {
  /** The project of each step of the history, up to the present one. */
  history: Item[] = [];
  content: Content;
  #seenAt?: number;

  constructor(
    private readonly library: LibraryModel,
    first: Item,
  ) {
    this.follow(first);
  }

  get item(): Item {
    return this.history.at(-1);
  }

  get footer(): string {
    if (!this.item.savedAt) return '';
    return this.item.isTrashed ? 'In the trash' : 'Saved in this browser';
  }

  reload(): void {
    this.content = this.item.content;
    this.#seenAt = this.item.savedAt;
  }

  open(item: Item): void {
    this.history.pop();
    this.follow(item);
  }

  follow(item: Item): void {
    this.history.push(item);
    this.reload();
  }

  back(): void {
    if (this.history.pop() !== this.item) this.reload();
  }

  #save(content: Content): void {
    if (this.item.savedAt !== this.#seenAt) this.open({ content });
    this.library.save(this.item, content);
    this.reload();
  }

  /** Nothing goes to the trash. */
  rename(old: string, name: string): void {
    const { [old]: tab, ...others } = this.content;
    this.#save({ ...others, [name]: tab });
  }

  /** Gives a tab new content, or removes it. What that drops goes to the trash, and is given back. */
  change(name: string, tab: Tab | undefined): Piece | undefined {
    const { [name]: old, ...others } = this.content;
    this.#save(tab ? { ...others, [name]: tab } : others);
    const losesFile = tab && old?.file !== undefined && old.file !== tab.file;
    if (tab && !losesFile) return undefined;
    const piece = { home: this.item, name, tab: old, isFile: Boolean(losesFile) };
    this.library.pieces.push(piece);
    return piece;
  }

  putBack(piece: Piece): void {
    const { home, name, tab, isFile } = piece;
    if (home !== this.item) this.open(home);
    if (!isNamedFile(name) || this.content[name]?.code !== tab.code) {
      if (!isFile && this.content[name]) this.change(name, undefined);
      this.change(name, { code: (this.content[name] ?? tab).code, file: tab.file });
    }
    this.library.pieces = this.library.pieces.filter((other) => other !== piece);
  }
}
