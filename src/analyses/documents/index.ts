import type { Analysis } from '../analysis';
import { getDocumentPage, getDocumentRow, listDocumentMixtures } from './query';

export const analysis = {
  queries: { getDocumentPage, getDocumentRow },
  methods: {
    /** Every document that was found. A mixture has a proportion for each entry of `topics`, in that order. */
    documents: listDocumentMixtures,
  },
  views: ['documents'],
} as const satisfies Analysis;
