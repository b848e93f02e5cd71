"""The Language Server Protocol around the sessions."""

from __future__ import annotations

import asyncio
import os
import re

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from chitlint import __version__, manuscript
from chitlint.base.findings import ERROR, WARNING
from chitlint.editor.marks import Mark
from chitlint.editor.session import Session, byline

#: After so long with no typing, the whole draft is checked again.
_IDLE = 1.5  # seconds
_SEVERITIES = {ERROR: types.DiagnosticSeverity.Error, WARNING: types.DiagnosticSeverity.Warning}
_KEY_SO_FAR = re.compile(
    r"(?:\\\w*[cC]ite\w*\*?(?:\[[^\]]*\])*\{(?:[^{}]*,\s*)?|(?<!\w)@|cite\(<)([^\s,;{}\[\]@<>]*)\Z"
)

server = LanguageServer("chitlint", __version__)
_sessions: dict[str, Session] = {}
_waiting: dict[str, asyncio.TimerHandle] = {}


def _text(uri: str) -> str:
    return re.sub(r"\r\n?", "\n", server.workspace.get_text_document(uri).source)


def _range(session: Session, start: tuple[int, int], end: tuple[int, int]) -> types.Range:
    """In the client's units, which are usually UTF-16's."""
    units = server.workspace.position_codec.client_num_units
    ends = (
        types.Position(line, units("".join(session.lines[line : line + 1])[:column]))
        for line, column in (start, end)
    )
    return types.Range(*ends)


def _column(session: Session, position: types.Position) -> int:
    text, units = "".join(session.lines[position.line :][:1]), 0
    for column, char in enumerate(text):
        if units >= position.character:
            return column
        units += server.workspace.position_codec.client_num_units(char)
    return len(text)


def _diagnostic(session: Session, mark: Mark) -> types.Diagnostic:
    severity = _SEVERITIES.get(mark.level, types.DiagnosticSeverity.Information)
    where = _range(session, mark.start, mark.end)
    return types.Diagnostic(where, mark.message, severity, mark.code, source="chitlint")


def _publish(uri: str) -> None:
    session, version = _sessions[uri], server.workspace.get_text_document(uri).version
    found = [_diagnostic(session, mark) for mark in session.marks]
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))


def _check(uri: str) -> None:
    if timer := _waiting.pop(uri, None):
        timer.cancel()
    others = {to_fs_path(other) or "": _text(other) for other in _sessions if other != uri}
    _sessions[uri].check(_text(uri), others)
    _publish(uri)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    uri = params.text_document.uri
    if (
        (location := to_fs_path(uri))
        and manuscript.format_of(location)
        and not location.endswith(".ipynb")
    ):
        _sessions[uri] = Session(os.path.abspath(location))
        _check(uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    if (uri := params.text_document.uri) not in _sessions:
        return
    if not _sessions[uri].edit(_text(uri)):
        _check(uri)
        return
    _publish(uri)
    if timer := _waiting.get(uri):
        timer.cancel()
    _waiting[uri] = asyncio.get_running_loop().call_later(_IDLE, _check, uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    for uri in _sessions:  # it may have been a bibliography or an include
        _check(uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    if timer := _waiting.pop(uri, None):
        timer.cancel()
    if session := _sessions.pop(uri, None):
        session.close()
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["@", "{", ",", "<"]))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    if not (session := _sessions.get(params.text_document.uri)):
        return []
    line, column = params.position.line, _column(session, params.position)
    if not (typed := _KEY_SO_FAR.search("".join(session.lines[line : line + 1])[:column][-500:])):
        return []
    where = _range(session, (line, column - len(typed[1])), (line, column))
    return [
        types.CompletionItem(
            entry.key,
            kind=types.CompletionItemKind.Reference,
            detail=f"{byline(entry)} {entry.title}".strip(),
            text_edit=types.TextEdit(where, entry.key),
        )
        for entry in session.entries()
    ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    session = _sessions.get(params.text_document.uri)
    text = session and session.hover(params.position.line, _column(session, params.position))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def _fix(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, actions = params.text_document.uri, []
    for mark in _sessions[uri].marks if uri in _sessions else ():
        if mark.start[0] <= params.range.end.line and params.range.start.line <= mark.end[0]:
            diagnostic = _diagnostic(_sessions[uri], mark)
            for title, text in mark.fixes:
                edit = types.WorkspaceEdit({uri: [types.TextEdit(diagnostic.range, text)]})
                kind = types.CodeActionKind.QuickFix
                actions.append(types.CodeAction(title, kind, [diagnostic], edit=edit))
    return actions
