/** The entry point of the panel's bundle. */
import { config } from '@vscode/l10n';
import { render } from 'preact';
import { App } from './app';
import './styles/answers.css';
import './styles/map.css';
import './styles/panel.css';
import './styles/shared.css';

config({ contents: document.getElementById('translations')?.textContent ?? '{}' });
render(<App />, document.getElementById('root') as HTMLElement);
