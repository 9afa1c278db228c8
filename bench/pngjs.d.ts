// The little of pngjs that the benchmarks use. The package has no types of its own.
declare module 'pngjs' {
  export class PNG {
    constructor(size: { width: number; height: number });
    data: Buffer;
    static sync: { write(picture: PNG): Buffer };
  }
}
