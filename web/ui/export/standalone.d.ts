/** The code of render/standalone.ts with all that it imports. vite.config.ts provides it. */
declare module 'virtual:standalone' {
  const code: string;
  export default code;
}
