// Macros as the user writes them in Settings.

/** The name may be one of SkSL's, such as `sk_Caps.integerSupport`, or have parameters. */
const LINE = /^(?:#\s*define\s+|-D\s*)?([A-Za-z_][\w.]*(?:\([\w\s,.]*\))?)(?:\s*=\s*(.*)|\s+(.*))?$/;

/** Lines of `NAME=VALUE`, `NAME VALUE`, or just `NAME`, which means 1 as on a command line. */
export function parseDefines(text: string): { defines: Record<string, string>; unread: string[] } {
  const entries: [string, string][] = [];
  const unread: string[] = [];
  for (const line of text.split('\n').map((each) => each.trim())) {
    const [, name, afterSign, afterSpace] = LINE.exec(line) ?? [];
    if (name) entries.push([name, afterSign ?? afterSpace ?? '1']);
    else if (line !== '') unread.push(line);
  }
  return { defines: Object.fromEntries(entries), unread };
}
