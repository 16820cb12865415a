// Stands in for CodeMirror's HTML, CSS and JavaScript support: 190 kB that its Markdown package loads and Docket never uses.
export const html = (): null => null;
export const htmlCompletionSource = html;
