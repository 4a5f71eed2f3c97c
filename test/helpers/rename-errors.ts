/** Injects errors into `fs.rename`. Import it before `stubborn-fs`, which captures that function when it loads. */
import fs from 'node:fs';

/** Per path, the error codes with which the next renames from it or to it fail, as they can on Windows. */
export const renameErrors = new Map();

const { rename } = fs;
fs.rename = (from, to, callback) => {
  const code = (renameErrors.get(from) ?? renameErrors.get(to))?.shift();
  return code ? callback(Object.assign(new Error(code), { code })) : rename(from, to, callback);
};
