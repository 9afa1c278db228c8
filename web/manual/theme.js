// Gives a page of the manual the theme that was chosen in the playground's settings.
try {
  const { theme } = JSON.parse(localStorage.getItem('shaderscope.settings.v1') ?? '{}');
  document.documentElement.dataset.theme = theme;
} catch {
  // Where storage is blocked no theme was kept, and the system's applies.
}
