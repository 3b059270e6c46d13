"""The part of a reply that a model says in its own turn, and does not only think."""

from __future__ import annotations

import re
from typing import NamedTuple


class _Format(NamedTuple):
    """A chat format's markers, with spaces between those of one kind."""

    opens_thinking: str = ""
    closes_thinking: str = ""
    ends_turn: str = ""


# A turn ends with the model's stop token, or else where the next speaker's begins.
_FORMATS = {
    "Command": _Format("<|START_THINKING|>", "<|END_THINKING|>", "<|END_RESPONSE|>"),
    "DeepSeek": _Format("<think>", "</think>", "<｜end▁of▁sentence｜> <｜User｜>"),
    "Gemma": _Format(ends_turn="<end_of_turn> <eos> <start_of_turn>user"),
    "Gemma 4": _Format("<|channel>", "<channel|>", "<turn|> <|turn>user"),
    "GLM": _Format("<think>", "</think>", "<|user|> <|observation|>"),
    # Decoded without its special tokens, the last header becomes the one word `assistantfinal`.
    "gpt-oss": _Format(
        "<|channel|>analysis <|channel|>commentary",
        "<|channel|>final assistantfinal",
        "<|return|> <|end|>",
    ),
    "Granite": _Format("<think>", "</think>", "<|end_of_text|>"),
    "Kimi": _Format("◁think▷", "◁/think▷", "<|im_end|> <|im_user|>"),
    "Llama": _Format(ends_turn="<|eot_id|> <|eom_id|> <|eot|> <|end_of_text|>"),
    "MiniMax": _Format("<think>", "</think>", "[e~["),
    "Mistral": _Format("[THINK]", "[/THINK]", "</s> [INST]"),
    "Phi": _Format(ends_turn="<|end|> <|user|> <|endoftext|>"),
    "Qwen": _Format("<think>", "</think>", "<|im_end|> <|endoftext|> <|im_start|>user"),
    "Seed": _Format("<seed:think>", "</seed:think>", "<seed:eos>"),
    # Prompts ask any model for these.
    "thinking": _Format("<think> <thinking> <thought>", "</think> </thinking> </thought>"),
    "reasoning": _Format("<reasoning>", "</reasoning>"),
    "scratchpad": _Format("<scratchpad>", "</scratchpad>"),
}

# For each marker that opens thinking, those that close it.
_CLOSED_BY = {
    opening: it.closes_thinking.lower().split()
    for it in _FORMATS.values()
    for opening in it.opens_thinking.lower().split()
}
_CLOSING = {marker for markers in _CLOSED_BY.values() for marker in markers}
_ENDING = {marker for it in _FORMATS.values() for marker in it.ends_turn.lower().split()}
# Any other special token, with the name of the model's role, only parts the text around it.
_OTHER = r"(?:<[|｜][\w▁]{1,30}[|｜]?>|<start_of_turn>)(?:assistant|model)?"
_KNOWN = sorted({*_CLOSED_BY, *_CLOSING, *_ENDING}, key=len, reverse=True)
_MARKER = re.compile(f"(?=[<\\[◁a])({'|'.join(map(re.escape, _KNOWN))}|{_OTHER})", re.IGNORECASE)
_MAY_HOLD_A_MARKER = re.compile(r"<(?!/?answer>)|[\[◁]|a(?:ssistantfinal|nalysis)")


def own_turn(reply: str) -> str:
    """The reply up to the end of its turn, without its thinking."""
    if not _MAY_HOLD_A_MARKER.search(reply):
        return reply
    if re.match("analysis[A-Z]", reply):  # gpt-oss without its special tokens
        reply = f"<|channel|>{reply}"
    # gpt-oss also ends each message of thinking with what would end its turn.
    if (final := reply.find("<|channel|>final")) > 0:
        reply = reply[:final].replace("<|end|>", "\n") + reply[final:]
    first, *rest = _MARKER.split(reply)
    said = [first]
    awaited: list[str] = []
    for marker, text in zip(map(str.lower, rest[::2]), rest[1::2], strict=True):
        if marker in _ENDING:
            break
        if marker in awaited:
            awaited = []
        elif marker in _CLOSING and not awaited:  # the prompt opened the thinking
            said.clear()
        elif not awaited:
            awaited = _CLOSED_BY.get(marker, [])
        if not awaited:
            said.append(text)
    return "\n".join(said)
