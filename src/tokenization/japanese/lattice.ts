/** Viterbi search for the lowest-cost segmentation of a line. Wraps the `searchLattice` kernel, one per thread. */
import { createLazyGetter } from '../../common/collections';
import { KernelRuntime, type KernelStruct } from '../../parallel/kernel-runtime';
import { loadDictionary } from './dictionary';

const NODE_STRIDE = 4;
/** Length of the kernel's ring buffer `endNodeLists`: 64 positions, each with three lists. */
const END_NODE_RING_LENGTH = 64 * 3 * 272;
const INITIAL_TEXT_CAPACITY = 4096;

/** Parallel arrays, valid up to `length`: each morpheme's dictionary entry and code unit range. */
export interface Morphemes {
  length: number;
  entries: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
}

type LatticeBuffers = Pick<KernelStruct<'LatticeArguments'>['fields'], 'text' | 'nodes'> &
  Record<'wordEntries' | 'starts' | 'ends', Int32Array>;

class Lattice {
  private readonly runtime = new KernelRuntime(1);
  private readonly kernelArguments: KernelStruct<'LatticeArguments'>;
  private readonly searchLattice = this.runtime.bindKernel('searchLattice');
  private buffers = this.allocateBuffers(INITIAL_TEXT_CAPACITY);

  constructor() {
    const { arena } = this.runtime;
    const { units, links, rootChildren, entries, contextCount, connectionCosts, characterClasses, unknownWordRules } =
      loadDictionary();
    const rules = unknownWordRules.flatMap(({ firstEntry, entryCount, alwaysInvoke, groupsCharacters, maxLength }) => [
      firstEntry,
      entryCount,
      Number(alwaysInvoke),
      Number(groupsCharacters),
      maxLength,
    ]);
    this.kernelArguments = this.runtime.createStruct('LatticeArguments', {
      units: arena.allocateCopy(Uint16Array, units),
      links: arena.allocateCopy(Int32Array, links),
      initials: arena.allocateCopy(Int32Array, rootChildren),
      entries: arena.allocateCopy(Int16Array, entries),
      contextCount,
      connections: arena.allocateCopy(Int16Array, connectionCosts),
      classes: arena.allocateCopy(Uint16Array, characterClasses),
      unknownRules: arena.allocateCopy(Int32Array, rules),
      length: 0,
      endNodeLists: arena.allocate(Int32Array, END_NODE_RING_LENGTH),
      wordCount: arena.allocate(Int32Array, 1),
      unknownLinks: arena.allocate(Int32Array, Math.max(...unknownWordRules.map(({ entryCount }) => entryCount))),
      ...this.buffers,
    });
  }

  /** Segments `units[0..length)` into morphemes, omitting spaces. The next call overwrites the result. */
  tokenize(units: Uint16Array, length: number): Morphemes {
    if (length > this.buffers.text.length) {
      this.buffers = this.allocateBuffers(2 * length);
      this.kernelArguments.setFields(this.buffers);
    }
    const { text, wordEntries, starts, ends } = this.buffers;
    text.set(units.subarray(0, length));
    this.kernelArguments.setFields({ length });
    this.searchLattice(this.kernelArguments);
    return { length: this.kernelArguments.fields.wordCount[0], entries: wordEntries, starts, ends };
  }

  private allocateBuffers(capacity: number): LatticeBuffers {
    const { arena } = this.runtime;
    const [wordEntries, starts, ends] = [0, 1, 2].map(() => arena.allocate(Int32Array, capacity));
    return {
      wordEntries,
      starts,
      ends,
      text: arena.allocate(Uint16Array, capacity),
      nodes: arena.allocate(Int32Array, NODE_STRIDE * (1 + capacity * loadDictionary().maxCandidatesPerPosition)),
    };
  }
}

export const getThreadLattice = createLazyGetter(() => new Lattice());
