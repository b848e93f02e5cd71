"""A real LSP client, pygls's own, with one draft open in ``chitlint lsp``."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient


class Editor:
    def __init__(self, path: Path) -> None:
        self.client = LanguageClient("editor", "1")
        self.document = types.TextDocumentIdentifier(path.as_uri())
        self.version = 0
        self._published: asyncio.Queue = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: types.PublishDiagnosticsParams) -> None:
            self._published.put_nowait(params)

    async def diagnostics(self) -> list[types.Diagnostic]:
        """The next that are published for the text as it now is."""
        while (
            params := await asyncio.wait_for(self._published.get(), 120)
        ).version != self.version:
            pass
        return list(params.diagnostics)

    async def replace(self, where: types.Range, text: str) -> list[types.Diagnostic]:
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.document.uri)
        change = types.TextDocumentContentChangePartial(where, text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return await self.diagnostics()

    async def insert(self, line: int, column: int, text: str) -> list[types.Diagnostic]:
        return await self.replace(types.Range(*[types.Position(line, column)] * 2), text)


@asynccontextmanager
async def opened(path: Path) -> AsyncIterator[Editor]:
    editor = Editor(path)
    await editor.client.start_io(str(Path(sys.executable).parent / "chitlint"), "lsp")
    await editor.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    editor.client.initialized(types.InitializedParams())
    item = types.TextDocumentItem(editor.document.uri, "markdown", 0, path.read_text())
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    try:
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()
