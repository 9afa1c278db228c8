// frame.html: one `<shader-scope>` for an iframe. The fragment is the link, and the query its attributes.
import { VIEW_ATTRIBUTES } from './attributes';
import './element';

const element = document.createElement('shader-scope');
const query = new URLSearchParams(location.search);
for (const name of [...VIEW_ATTRIBUTES, 'theme']) {
  const value = query.get(name);
  if (value !== null) element.setAttribute(name, value);
}
// Only a link that holds its project, or names one of our courses: this page must not be made to fetch from elsewhere.
if (/^#(v\d|course=(shaders|compilers)(&|$))/.test(location.hash)) element.setAttribute('src', location.hash);
document.body.append(element);
