/** E-mail messages (.eml) and mailboxes (.mbox). Attachments and quoted replies are excluded from the text. */
import PostalMime from 'postal-mime';
import { readHtml } from './html';
import { createTableFromRecords } from './json';
import { cleanMaskedText } from './mask';
import type { Field, Prose, Table } from './types';

export async function readMail(bytes: Buffer): Promise<Prose & { fields: Field[] }> {
  const { from, date = '', subject = '', text, html = '' } = await PostalMime.parse(bytes);
  const body = text ?? readHtml(html).text.split('\u2029').map(cleanMaskedText).join('\n');
  return {
    text: `${subject.replace(/^(?:\s*(?:re|fwd?):)+/i, '').trim()}\n\n${body.replace(/^>.*/gm, '')}`,
    headings: [],
    // A full address is personal data, so a sender without a display name is identified by the local part only.
    fields: [
      ['sender', from?.name || (from?.address?.replace(/@.*/, '') ?? '')],
      ['date', date],
    ],
  };
}

export async function readMailbox(bytes: Buffer): Promise<Table> {
  const records: { fields: Field[]; line: number }[] = [];
  let line = 1;
  for (const message of bytes.toString('latin1').split(/(?<=\n)(?=From \S+ .*\r?\n[\w-]+:)/)) {
    const { text, fields } = await readMail(
      Buffer.from(message.replace(/^From .*\r?\n/, '').replace(/^>(>*From )/gm, '$1'), 'latin1'),
    );
    records.push({ fields: [...fields, ['text', text]], line });
    line += message.split('\n').length - 1;
  }
  return createTableFromRecords(records);
}
