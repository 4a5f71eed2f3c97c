/** Displays a worker's progress in a notification. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Phase, Progress } from '../common/progress';
import type { WorkerEvents } from '../workers/client';

/** A phase must run this long before its remaining time is estimated. */
const MIN_SECONDS_FOR_ESTIMATE = 0.5;

type NotificationProgress = vscode.Progress<{ message: string; increment: number }>;

/** Returns the label of `phase` and the range of the progress bar that it covers. */
function getPhaseDisplay(phase: Phase): [label: string, startPercent: number, endPercent: number] {
  switch (phase) {
    case 'finding':
      return [t('Finding files'), 0, 2];
    case 'reading':
      return [t('Reading'), 2, 35];
    case 'downloading':
      return [t('Downloading the encoder'), 0, 30];
    case 'encoding':
      return [t('Reading the texts’ meaning'), 35, 60];
    case 'starting':
      return [t('Finding clusters'), 35, 50];
    case 'fitting':
      return [t('Fitting'), 50, 97];
    case 'calibrating':
      return [t('Refitting with shuffled covariates'), 0, 97];
    case 'saving':
      return [t('Saving'), 97, 100];
  }
}

function describeTimeLeft(seconds: number): string {
  return seconds < 90 ? t('about {0} s left', Math.ceil(seconds)) : t('about {0} min left', Math.round(seconds / 60));
}

/** Returns a callback that advances `progress`, which never moves backwards, and shows the phase's remaining time. */
export function createProgressNotifier(progress: NotificationProgress): Progress {
  let reportedPercent = 0;
  let current: { phase: Phase; startTime: number; startFraction: number } | undefined;
  return (phase, fraction) => {
    if (phase !== current?.phase) current = { phase, startTime: Date.now(), startFraction: fraction };
    const [label, startPercent, endPercent] = getPhaseDisplay(phase);
    const elapsedSeconds = (Date.now() - current.startTime) / 1000;
    const timeLeft =
      elapsedSeconds > MIN_SECONDS_FOR_ESTIMATE && fraction > current.startFraction
        ? ` · ${describeTimeLeft((elapsedSeconds * (1 - fraction)) / (fraction - current.startFraction))}`
        : '';
    const increment = Math.max(startPercent + fraction * (endPercent - startPercent) - reportedPercent, 0);
    reportedPercent += increment;
    progress.report({ message: label + timeLeft, increment });
  };
}

/**
 * Shows a notification from a query worker's first progress event until it is idle. Only calibration reports progress.
 */
export function createQueryProgressListener(
  onCancel: () => unknown,
): Pick<WorkerEvents, 'reportProgress' | 'reportIdle'> {
  let notification: { report: Progress; close: () => void } | undefined;
  const trackNotification = (progress: NotificationProgress, token: vscode.CancellationToken): Promise<void> =>
    new Promise((resolve) => {
      notification = { report: createProgressNotifier(progress), close: resolve };
      token.onCancellationRequested(onCancel);
    });
  return {
    reportProgress(phase, fraction) {
      const options = {
        location: vscode.ProgressLocation.Notification,
        title: t('Calibrating the intervals'),
        cancellable: true,
      };
      if (!notification) void vscode.window.withProgress(options, trackNotification);
      notification?.report(phase, fraction);
    },
    reportIdle() {
      notification?.close();
      notification = undefined;
    },
  };
}
