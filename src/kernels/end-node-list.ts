/**
 * The lattice nodes that end at one position, as parallel arrays of costs, right contexts and node addresses, so that
 * SIMD compares four predecessors at once.
 */
import { Span } from './span';

/** Exceeds the longest word's length in code units, so a ring buffer of this size serves a text of any length. */
const RING_SIZE = 64;
/**
 * A *link* packs a cost, relative to `baseCost`, with a node's index in these low bits. A test checks that IPADIC never
 * ends more nodes at one position than they can index.
 */
const INDEX_BITS = 8;
/** Relative costs are clamped to this, so that links cannot overflow. A difference this large is already decisive. */
const MAX_COST_DIFFERENCE = 1 << 21;
/** The sizes of the fields and of each array after them. The extra 64 bytes map the arrays to different cache sets. */
const HEADER_BYTES: usize = 16;
const ARRAY_BYTES: usize = (4 << INDEX_BITS) + 64;

@unmanaged
export class EndNodeList {
  count!: i32;
  /** One plus the index of the first unknown-word node, or 0 if there is none. */
  unknownStart!: i32;
  /** The first node's cost. Set by `packLinks`. */
  baseCost!: i32;

  @inline
  static getAtPosition(ring: Span<i32>, position: i32): EndNodeList {
    return changetype<EndNodeList>(changetype<usize>(ring) + <usize>(position & (RING_SIZE - 1)) * (3 * ARRAY_BYTES));
  }

  /** Per node, the cost of the best path through it. */
  @inline
  get costs(): Span<i32> {
    return changetype<Span<i32>>(changetype<usize>(this) + HEADER_BYTES);
  }

  /** Appends `nodeCount` uninitialized nodes, and returns the index of the first. */
  @inline
  reserveNodes(nodeCount: i32): i32 {
    this.count += nodeCount;
    return this.count - nodeCount;
  }

  @inline
  setNode(index: i32, cost: i32, rightContext: i32, node: usize): void {
    const address = changetype<usize>(this.costs.subarray(index));
    store<i32>(address, cost);
    store<i32>(address, rightContext << 1, ARRAY_BYTES);
    store<usize>(address, node, 2 * ARRAY_BYTES);
  }

  @inline
  clear(): void {
    this.count = 0;
    this.unknownStart = 0;
  }

  @inline
  copyTo(target: EndNodeList): void {
    target.count = this.count;
    for (let index = 0; index < this.count; index++) {
      const address = changetype<usize>(this.costs.subarray(index));
      target.setNode(
        index,
        load<i32>(address),
        load<i32>(address, ARRAY_BYTES) >> 1,
        load<usize>(address, 2 * ARRAY_BYTES),
      );
    }
  }

  /** Converts the costs to links, once the list is complete. Padding lanes get a value that is never the minimum. */
  @inline
  packLinks(): void {
    const costs = this.costs;
    this.baseCost = costs[0];
    const base = i32x4.splat(this.baseCost);
    let indices = i32x4(0, 1, 2, 3);
    for (let index = 0; index < this.count; index += 4, indices = i32x4.add(indices, i32x4.splat(4))) {
      const differences = i32x4.max_s(i32x4.sub(costs.getVector(index), base), i32x4.splat(-MAX_COST_DIFFERENCE));
      const links = v128.or(i32x4.shl(i32x4.min_s(differences, i32x4.splat(MAX_COST_DIFFERENCE)), INDEX_BITS), indices);
      costs.setVector(index, v128.bitselect(links, i32x4.splat(1 << 30), i32x4.lt_s(indices, i32x4.splat(this.count))));
    }
  }

  /**
   * Returns the minimum-cost link to a following word. Ties go to the lowest index.
   *
   * @param connectionRow that word's connection cost after each right context
   */
  @inline
  findMinimumLink(connectionRow: Span<i16>): i32 {
    const rowAddress = changetype<usize>(connectionRow);
    const endAddress = changetype<usize>(this.costs.subarray(this.count));
    let address = changetype<usize>(this.costs);
    let best = i32x4.splat(i32.MAX_VALUE);
    do {
      let connectionCosts = v128.load16_splat(rowAddress + load<usize>(address, ARRAY_BYTES));
      connectionCosts = v128.load16_lane(rowAddress + load<usize>(address, ARRAY_BYTES + 4), connectionCosts, 1);
      connectionCosts = v128.load16_lane(rowAddress + load<usize>(address, ARRAY_BYTES + 8), connectionCosts, 2);
      connectionCosts = v128.load16_lane(rowAddress + load<usize>(address, ARRAY_BYTES + 12), connectionCosts, 3);
      best = i32x4.min_s(
        best,
        i32x4.add(v128.load(address), i32x4.shl(i32x4.extend_low_i16x8_s(connectionCosts), INDEX_BITS)),
      );
      address += 16;
    } while (address < endAddress);
    best = i32x4.min_s(best, i32x4.shuffle(best, best, 2, 3, 0, 1));
    return i32x4.extract_lane(i32x4.min_s(best, i32x4.shuffle(best, best, 1, 0, 3, 2)), 0);
  }

  @inline
  getLinkCost(link: i32): i32 {
    return this.baseCost + (link >> INDEX_BITS);
  }

  @inline
  getLinkNode(link: i32): usize {
    return load<usize>(changetype<usize>(this.costs.subarray(link & ((1 << INDEX_BITS) - 1))), 2 * ARRAY_BYTES);
  }
}
