"""The container of a `.gfxr` file: a header, and then blocks, of which most are calls."""

import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from struct import Struct
from struct import error as ShortData
from typing import BinaryIO, NamedTuple

from ...errors import InputError
from ...limits import MIB
from ..read import CAPTURE_MAGIC
from . import limits

_FILE_HEADER = Struct("<4sIII")
_OPTION = Struct("<II")
_COMPRESSION_OPTION = 1
_BLOCK_START = Struct("<QII")
"""A block's size and type, and the next word, which in a call or in metadata is its id."""
_SIZE_AND_TYPE = 12
"""The bytes of a block that its size does not count."""
_CALL_HEADER = 24
"""The bytes before a call's arguments. No block of any type is shorter."""
_PLAIN_SIZE = Struct("<Q")
_METADATA, _CALL, _METHOD_CALL, _PACKED = 3, 4, 6, 1 << 31
_PACKED_CALL = _PACKED | _CALL
_ASSET_FILE = 0x10022
"""The id of the metadata that stands for blocks in another file."""
_VULKAN_IDS = range(0x10000, 0x20000)
_DIRECT3D_IDS = range(0x20000, 0x70000)
_LARGEST_BLOCK = 1 << 36
"""A block may hold the contents of a whole memory heap, but no heap is this large."""
_SMALL_CALL = 1024
_RECENT_CALLS = 8192
_CHUNK = MIB

Handler = Callable[[int, bytes], object]
"""Replays one call, given its number and its arguments."""


class _Codec(NamedTuple):
    inflate: Callable[[bytes, int], bytes]
    """Decompresses at most one byte more than the given size."""
    error: type[Exception]


class BlockReader:
    """Streams the calls of a capture, so that memory does not grow with the file."""

    def __init__(self, stream: BinaryIO, file: str):
        self._stream, self._file = stream, file
        self._size = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        self._codec = self._read_header()
        self._inflation_left = limits.CALL_BYTES + limits.INFLATION * self._size
        self._recent: dict[bytes, bytes] = {}
        """Small calls that were inflated lately. A frame mostly repeats the frame before it."""
        self._has_vulkan = False
        self.number = -1
        """The number of the last block that was read. The first block is number 0."""
        self.is_cut_short = False
        self.asset_block: int | None = None
        """The first block that refers to an asset file. Such a file is never opened."""

    def _read_header(self) -> _Codec:
        header = self._stream.read(_FILE_HEADER.size)
        if not header.startswith(CAPTURE_MAGIC):
            problem = "it does not start with GFXR" if header else "it is empty"
            raise InputError(self._file, f"this is not a GFXReconstruct capture: {problem}")
        if len(header) < _FILE_HEADER.size:
            raise InputError(self._file, "the capture was cut short inside its header")
        _, major, minor, count = _FILE_HEADER.unpack(header)
        if major:
            message = f"the capture has format version {major}.{minor}; bindscope reads 0.x"
            raise InputError(self._file, message)
        if count * _OPTION.size > min(self._size - len(header), _CHUNK):
            message = f"the header claims {count:,} options, which the file does not hold"
            raise InputError(self._file, message)
        options = dict(_OPTION.iter_unpack(self._stream.read(count * _OPTION.size)))
        compression = options.get(_COMPRESSION_OPTION, 0)
        if compression not in _CODECS:
            message = f"the capture's compression, number {compression}, is not known"
            raise InputError(self._file, f"{message}; record it with LZ4, ZLIB, ZSTD or NONE")
        return _CODECS[compression]()

    def replay(
        self, handlers: Mapping[int, Handler], newest: int, on_newer: Callable[[int], Handler]
    ) -> None:
        """Give each call to the handler for its id. `on_newer` makes one for an id past `newest`.

        This loop runs once for every block of the file, so it calls as little as it can.
        """
        read_start, recent, number = _BLOCK_START.unpack_from, self._recent, self.number
        for chunk in self._chunks(handlers):
            end, chunk_end = 0, len(chunk)
            while (start := end) + _BLOCK_START.size <= chunk_end:
                size, block_type, id = read_start(chunk, start)
                end = start + _SIZE_AND_TYPE + size
                if end > chunk_end or size < _CALL_HEADER - _SIZE_AND_TYPE:
                    break
                self.number = number = number + 1
                handler = handlers.get(id)
                if handler is None:
                    if block_type & ~_PACKED != _CALL or id > newest:
                        self._note_block(block_type, id)
                    else:
                        self._has_vulkan = True
                    if not newest < id < _VULKAN_IDS.stop:
                        continue
                    handler = on_newer(id)
                if block_type == _PACKED_CALL:
                    packed = chunk[start + _CALL_HEADER : end]
                    handler(number, recent.get(packed) or self._inflated(packed))
                elif block_type == _CALL:
                    handler(number, chunk[start + _CALL_HEADER : end])
                else:
                    self._note_block(block_type, id)
            self._stream.seek(start - chunk_end, os.SEEK_CUR)
            if start == 0:
                self._pass_block()
                number = self.number

    def _chunks(self, wanted: Mapping[int, Handler]) -> Iterator[bytes]:
        """Yield the bytes at the stream's position, with the whole of a first call that is wanted.

        The caller moves the stream back to the first block that it has not read.
        """
        while (left := self._size - self._stream.tell()) > 0:
            start = self._stream.read(_BLOCK_START.size)
            if len(start) < _BLOCK_START.size:
                self.is_cut_short = True
                return
            size, block_type, id = _BLOCK_START.unpack(start)
            is_wanted = block_type & ~_PACKED == _CALL and id in wanted
            most = limits.CALL_BYTES if is_wanted else _LARGEST_BLOCK
            if not _CALL_HEADER <= _SIZE_AND_TYPE + size <= most:
                self.number += 1
                raise self._false_size(size, most)
            if _SIZE_AND_TYPE + size > left:
                self.is_cut_short = True
                return
            yield start + self._stream.read(max(size, _CHUNK) if is_wanted else _CHUNK)

    def _pass_block(self) -> None:
        """Step over a block that is not wanted, and is larger than a chunk."""
        size, block_type, id = _BLOCK_START.unpack(self._stream.read(_BLOCK_START.size))
        self._stream.seek(_SIZE_AND_TYPE + size - _BLOCK_START.size, os.SEEK_CUR)
        self.number += 1
        self._note_block(block_type, id)

    def _note_block(self, block_type: int, id: int) -> None:
        """Look at a block that is not replayed, for signs of Direct3D or of an asset file."""
        block_type &= ~_PACKED
        if block_type in (_CALL, _METHOD_CALL) and id in _DIRECT3D_IDS and not self._has_vulkan:
            raise InputError(
                self._file,
                "this is a capture of Direct3D 12, and bindscope reads only captures of Vulkan;"
                " check the shaders against their root signature with `check SHADER --layout FILE`",
            )
        if block_type == _METADATA and id == _ASSET_FILE and self.asset_block is None:
            self.asset_block = self.number

    def _inflated(self, packed: bytes) -> bytes:
        """Decompress a call's arguments. Raises `InputError`."""
        try:
            (size,) = _PLAIN_SIZE.unpack_from(packed)
            if size > _SMALL_CALL:
                self._allow_inflation(size)
            arguments = self._codec.inflate(packed[_PLAIN_SIZE.size :], size)
        except (self._codec.error, ShortData):
            raise self.damage("its compressed data cannot be read") from None
        if len(arguments) != size:
            raise self.damage(f"it does not inflate to the {size:,} bytes that it claims")
        if size <= _SMALL_CALL and len(packed) <= _SMALL_CALL:
            if len(self._recent) == _RECENT_CALLS:
                self._recent.clear()
            self._recent[packed] = arguments
        return arguments

    def _allow_inflation(self, size: int) -> None:
        """Count a large call against the limits, before it is decompressed."""
        if size > limits.CALL_BYTES:
            raise self._false_size(size, limits.CALL_BYTES)
        self._inflation_left -= size
        if self._inflation_left < 0:
            raise self.damage(f"the calls inflate to over {limits.INFLATION} times the file's size")

    def _false_size(self, size: int, most: int) -> InputError:
        if size > _CHUNK:
            return self.damage(f"it claims {size:,} bytes, and the limit is {most // MIB:,} MiB")
        return self.damage(f"it claims {size:,} bytes, and no such block is so small")

    def damage(self, problem: str) -> InputError:
        """Return the error for a problem in the block that was read last."""
        message = f"block {self.number} of the capture is damaged: {problem}"
        return InputError(self._file, message, max(self.number, 1))


def _uncompressed() -> _Codec:
    def refuse(packed: bytes, size: int) -> bytes:
        raise ValueError("the header says that nothing is compressed")

    return _Codec(refuse, ValueError)


def _lz4() -> _Codec:
    from lz4.block import LZ4BlockError, decompress

    return _Codec(decompress, LZ4BlockError)


def _zlib() -> _Codec:
    return _Codec(
        lambda packed, size: zlib.decompressobj().decompress(packed, size + 1), zlib.error
    )


def _zstandard() -> _Codec:
    from zstandard import ZstdDecompressor, ZstdError

    # The one-step `decompress` trusts the size in the frame's own header, so a stream is used.
    reader = ZstdDecompressor(max_window_size=limits.CALL_BYTES).stream_reader
    return _Codec(lambda packed, size: reader(packed).read(size + 1), ZstdError)


_CODECS = {0: _uncompressed, 1: _lz4, 2: _zlib, 3: _zstandard}
