// The example that the page opens on. It is apart from the others so that they can load later.
import { newProject } from '../project/edit';
import aurora from './aurora.glsl?raw';

export const FIRST_EXAMPLE = newProject(aurora, { title: 'Aurora' });
