// The other end of wire.py.
const ARRAYS = { "<f4": Float32Array, "<i4": Int32Array, u1: Uint8Array };

/** @typedef {Record<Py.DrawingKey, Py.Drawing>} Drawings */
/**
 * @template Message
 * @typedef {{ message: Message, drawings: Drawings }} Packet
 */

/** @template Message @param {Uint8Array<ArrayBuffer>} bytes @returns {Packet<Message>} */
export function unpack(bytes) {
  // Typed arrays must start on a multiple of four bytes, which a slice of a message may not.
  const block = bytes.byteOffset % 4 ? new Uint8Array(bytes) : bytes;
  const headerLength = new DataView(block.buffer, block.byteOffset).getUint32(0, true);
  const header = new TextDecoder().decode(block.subarray(4, 4 + headerLength));
  const arraysStart = block.byteOffset + 4 + headerLength;
  /** @param {{ $array: keyof ARRAYS, offset: number, length: number }} pointer */
  const arrayAt = ({ $array, offset, length }) => new ARRAYS[$array](block.buffer, arraysStart + offset, length);
  return JSON.parse(header, (_, value) => (value?.$array ? arrayAt(value) : value));
}

/** The blocks of a stream, in which each follows its length. @param {ReadableStream<Uint8Array>} stream */
export async function* blocksOf(stream) {
  const reader = stream.getReader();
  let held = new Uint8Array();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const joined = new Uint8Array(held.length + part.value.length);
    joined.set(held);
    joined.set(part.value, held.length);
    held = joined;
    while (held.length >= 4) {
      const end = 4 + new DataView(held.buffer, held.byteOffset).getUint32(0, true);
      if (held.length < end) break;
      yield held.slice(4, end);
      held = held.subarray(end);
    }
  }
}
