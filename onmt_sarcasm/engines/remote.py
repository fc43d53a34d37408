"""Any OpenAI-compatible server, through the official client, whose backoff honours Retry-After."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from multiprocessing.pool import ThreadPool
from threading import Semaphore
from typing import Any
from urllib.parse import urlsplit

import openai

from onmt_sarcasm.engines.chat import Backend, Call, Message, Reply, without_system_role
from onmt_sarcasm.errors import SarcasmError, ServerError

RETRIES = 3
_FIRST_WAIT = 0.5
# English has about four. The estimate errs long, since Ollama cuts a long prompt and does not say so.
_BYTES_A_TOKEN = 3
_TOKENS_A_MESSAGE = 8
_LONGEST_ERROR = 300
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|max(?:imum)?[ _-]model[ _-]len|prompt is too long", re.I)
_NO_SYSTEM_ROLE = re.compile(
    r"system\W+(?:role|message|prompt)|role.*\bsystem\b|must alternate|developer instruction", re.I
)
# Ollama and OpenAI heed the first. vLLM, SGLang and llama.cpp pass the second on to the model's template.
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False, "thinking": False}}
_DISPENSABLE = ("seed", "temperature", *_NO_THINKING)


class Remote(Backend):
    def __init__(
        self,
        model: str,
        base_url: str,
        context: int,
        timeout: float,
        concurrency: int,
        key_variable: str | None,
        extra: Mapping[str, Any],
        thinking: bool = True,
    ) -> None:
        self._server = _public_address(base_url)
        self.identity = {
            "model": model,
            "server": self._server,
            "extra": ({} if thinking else _NO_THINKING) | dict(extra),
        }
        self.context = context
        self._timeout, self._concurrency, self._key_variable = timeout, concurrency, key_variable
        self._key = os.environ.get(key_variable or "", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SarcasmError(f"{key_variable} holds characters that no key has. Set it to the key alone.")
        # The client insists on a key, and servers that need none ignore it.
        self._client = openai.OpenAI(
            base_url=base_url, api_key=self._key or "none", timeout=timeout, max_retries=RETRIES
        )
        self._refused: set[str] = set()
        self._reached, self._in_flight = False, Semaphore(concurrency)

    def count(self, messages: Sequence[Message]) -> int:
        return sum(len(message["content"].encode()) // _BYTES_A_TOKEN + _TOKENS_A_MESSAGE for message in messages)

    def complete(self, calls: Sequence[Call]) -> Iterator[tuple[int, Reply]]:
        # Unlike an executor's, these threads do not hold up Ctrl-C while a server hangs.
        with ThreadPool(min(self._concurrency, len(calls))) as pool:
            yield from pool.imap_unordered(lambda place: (place, self._reply(calls[place])), range(len(calls)))

    def _reply(self, call: Call) -> Reply:
        """The client retries timeouts and bad statuses. This retries a good status with a useless body."""
        for attempt in range(RETRIES + 1):
            time.sleep(attempt and _FIRST_WAIT * 2 ** (attempt - 1))
            try:
                with self._in_flight:
                    reply = _read(self._post(call))
            except openai.APIError as error:
                return self._fault(error)
            if reply.answered:
                self._reached = True
                break
        return reply

    def _post(self, call: Call, limited: bool = True) -> Any:
        """Send a call, and send it again without whatever the server turns out not to take."""
        refused = set(self._refused)
        messages = without_system_role(call.messages) if "system" in refused else call.messages
        limit = {"max_completion_tokens" if "max_tokens" in refused else "max_tokens": call.max_tokens}
        fields = {"temperature": call.temperature, "seed": call.seed} | (limit if limited else {})
        body = {name: value for name, value in (fields | self.identity["extra"]).items() if name not in refused}
        create = self._client.chat.completions.with_raw_response.create
        try:
            return create(model=self.identity["model"], messages=messages, extra_body=body).http_response
        except (openai.BadRequestError, openai.UnprocessableEntityError, openai.InternalServerError) as error:
            said = _said(error)
            # vLLM refuses a limit that overruns the context. Given none, it allows what is left.
            if _TOO_LONG.search(said) and limited:
                return self._post(call, limited=False)
            if _TOO_LONG.search(said) or not (blamed := _blamed(said, body, messages)):
                raise
        self._refused |= blamed
        return self._post(call, limited)

    def _fault(self, error: openai.APIError) -> Reply:
        """Describe an error. One in the set-up stops the run, unless there is finished work to keep."""
        fatal = False
        if isinstance(error, openai.APITimeoutError):
            reason = f"{self._server} gave no reply in {self._timeout:g} s, {RETRIES + 1} times. Raise the timeout"
        elif isinstance(error, openai.APIStatusError):
            if _TOO_LONG.search(str(error.body)):
                return Reply("", "too_long")
            said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            fatal = error.status_code in (401, 403, 404, 405)
            reason = f"{self._server} answered {error.status_code} ({self._quote(said)}). {self._cure(error)}"
        else:
            fatal = type(error.__cause__).__name__ == "ConnectError"
            reason = f"the connection to {self._server} failed ({self._quote(error.__cause__ or error)}). "
            reason += "Check that the server is running at that address"
        if fatal and not self._reached:
            raise ServerError(f"{reason}.") from None
        return Reply(reason, "unanswered")

    def _cure(self, error: openai.APIStatusError) -> str:
        if error.status_code in (401, 403):
            return f"Put a valid key in {self._key_variable or 'the variable that key_variable names'}"
        if error.status_code in (404, 405):
            return f"Check that it has the model '{self.identity['model']}', and the address, which often ends in /v1"
        if error.status_code == 429:
            return "Lower the concurrency or check your quota, then run it again"
        return "Run it again later" if error.status_code >= 500 else "Check the model's name and settings"

    def _quote(self, said: object) -> str:
        """Servers repeat a key that they reject, whole or partly masked."""
        text = str(said).replace(self._key, "…") if self._key else str(said)
        return " ".join(re.sub(r"\S*\*{3,}\S*", "…", text).split())[:_LONGEST_ERROR]


def _said(error: openai.APIStatusError) -> str:
    """Return an error's body, less any copy of the request, which would name every field."""
    return re.sub(r"'input': \{.*", "", str(error.body))


def _blamed(said: str, body: Mapping[str, Any], messages: Sequence[Message]) -> set[str]:
    """Return the parts of a request that an error names, of those that we can do without."""
    named = {name: re.search(rf"\b{name}\b", said) for name in _DISPENSABLE if name in body}
    named["max_tokens"] = re.search("max_completion_tokens", said) if "max_tokens" in body else None
    named["system"] = _NO_SYSTEM_ROLE.search(said) if messages[0]["role"] == "system" else None
    return {name for name, found in named.items() if found}


def _public_address(base_url: str) -> str:
    """Return the address without any password or query, which can hold a key."""
    try:
        parts = urlsplit(base_url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and base_url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise SarcasmError("the base URL is not a web address. Write it like http://localhost:11434/v1.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def _read(response: Any) -> Reply:
    try:
        choice = response.json()["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason")
        content, refusal = message.get("content") or "", message.get("refusal")
        parts = [{"text": content}] if isinstance(content, str) else content
        text = "".join(part.get("text", "") for part in parts if part.get("type", "text") in ("text", "output_text"))
    except (ValueError, LookupError, TypeError, AttributeError):
        return Reply("the server's reply was cut off or is no chat completion. Check the address", "unanswered")
    if refusal or finish == "content_filter":
        return Reply(str(refusal or text), "refusal")
    if finish == "length":
        return Reply(text, "length")
    return Reply(text) if text.strip() else Reply("the server's reply was empty each time", "empty")
