// The other end of wire.py.
const ARRAYS = { "<f4": Float32Array, "<i4": Int32Array, u1: Uint8Array };

export function unpack(bytes) {
  // Typed arrays must start on a multiple of four bytes, which a slice of a message may not.
  const block = bytes.byteOffset % 4 ? new Uint8Array(bytes) : bytes;
  const length = new DataView(block.buffer, block.byteOffset).getUint32(0, true);
  const arrays = block.byteOffset + 4 + length;
  return JSON.parse(new TextDecoder().decode(block.subarray(4, 4 + length)), (_, value) =>
    value?.$array
      ? new ARRAYS[value.$array](block.buffer, arrays + value.offset, value.length)
      : value,
  );
}
