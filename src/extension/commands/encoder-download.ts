/** Obtains the user's consent to download a sentence encoder, and removes downloaded encoders. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { DEFAULT_ENCODER } from '../../config/default-encoder';
import type { FitRequest } from '../../workers/client';
import { escapeMarkup } from '../format';
import { CancellationError } from '../job-runner';
import type { WorkspaceSession } from '../workspace-session';

/** Returns the message that suggests the default encoder, with its benefit, download size and licence. */
export function describeEncoderDownload(): string {
  const { megabytes, name, licence } = DEFAULT_ENCODER;
  return t(
    'These texts are short. Read for their meaning, about a fifth more of them get the right topic. That takes one download of {0} MB from Hugging Face ({1}, {2} licence). Your text stays on this machine.',
    megabytes,
    name,
    licence,
  );
}

/** Returns the consent to pass to a fit after the user has agreed. It includes the editor's network settings. */
export function createDownloadConsent(): FitRequest['consent'] {
  const settings = vscode.workspace.getConfiguration('http');
  return {
    canDownload: true,
    proxy: settings.get<string>('proxy') || undefined,
    trustsSystemCertificates: settings.get<boolean>('systemCertificates'),
  };
}

/** Prompts for consent to download the encoder `name`. Throws `CancellationError` if the user declines. */
export async function promptEncoderDownload(name: string): Promise<FitRequest['consent']> {
  const { megabytes, licence } = DEFAULT_ENCODER;
  const message =
    name === DEFAULT_ENCODER.name
      ? t(
          'Fitting by meaning takes one download of {0} MB from Hugging Face ({1}, {2} licence). Your text stays on this machine.',
          megabytes,
          name,
          licence,
        )
      : t(
          'This workspace asks for the encoder “{0}”. Download it from Hugging Face? Its size and licence are on its page there. Your text stays on this machine.',
          name,
        );
  const isConfirmed = await vscode.window.showInformationMessage(escapeMarkup(message), t('Download'));
  if (!isConfirmed) throw new CancellationError();
  return createDownloadConsent();
}

export async function removeDownloadedEncoders({ jobRunner }: WorkspaceSession): Promise<void> {
  await jobRunner.runJob(t('Topic Lens'), (call) => call('removeEncoders'));
  void vscode.window.showInformationMessage(t('The downloaded encoders and their cached vectors were removed.'));
}
