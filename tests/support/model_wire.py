"""The three APIs' wire formats, for the model server: how each reads a request and streams an answer."""

import json


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def sign(messages):
    """Like Anthropic's, a thinking block's signature covers the messages before it."""
    return str(hash(json.dumps(messages)))


class Messages:
    provider, path = "anthropic", "/messages"

    def read(self, body):
        messages = []
        for message in body["messages"]:
            blocks = message["content"]
            if message["role"] == "assistant":
                calls = (b["name"] + json.dumps(b["input"], ensure_ascii=False) for b in blocks if "input" in b)
                messages.append(("assistant", _text(blocks) + "".join(calls)))
            else:
                messages += [("user", b["text"]) if "text" in b else ("tool", b["content"]) for b in blocks]
        opening = body["messages"][0]["content"]
        messages[: len(opening)] = [("user", _text(opening))]
        return _text(body.get("system")), messages, [t["name"] for t in body.get("tools", ())], body["max_tokens"]

    def write(self, seen, answer, calls, stop):
        fresh = seen.input_tokens - seen.cached_tokens
        usage = {"input_tokens": 1, "cache_creation_input_tokens": fresh - 1, "output_tokens": 1}
        usage["cache_read_input_tokens"] = seen.cached_tokens
        yield {"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}}
        blocks = []
        if answer.reasoning:
            signature = sign(seen.body["messages"])
            deltas = [("thinking", "thinking", answer.reasoning), ("signature", "signature", signature)]
            blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
        if answer.text:
            blocks.append(({"type": "text", "text": ""}, [("text", "text", half) for half in _halves(answer.text)]))
        for identity, name, arguments in calls:
            deltas = [("input_json", "partial_json", half) for half in _halves(arguments)]
            blocks.append(({"type": "tool_use", "id": identity, "name": name, "input": {}}, deltas))
        for index, (block, deltas) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            for kind, field, piece in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": {"type": f"{kind}_delta", field: piece}}
            yield {"type": "content_block_stop", "index": index}
        reason = {"cut_off": "max_tokens", "refused": "refusal"}.get(stop, "tool_use" if calls else "end_turn")
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": reason},
            "usage": {"output_tokens": seen.output_tokens},
        }
        yield {"type": "message_stop"}


class Responses:
    provider, path = "openai", "/responses"

    def read(self, body):
        messages = []
        for item in body["input"]:
            if "output" in item:
                messages.append(("tool", item["output"]))
            elif item.get("role") == "user":
                messages.append(("user", _text(item["content"])))
            else:
                before = messages.pop()[1] if messages[-1][0] == "assistant" else ""
                text = _text(item.get("content")) + item.get("name", "") + item.get("arguments", "")
                messages.append(("assistant", before + text))
        tools = [tool["name"] for tool in body.get("tools", ())]
        return body.get("instructions", ""), messages, tools, body["max_output_tokens"]

    def write(self, seen, answer, calls, stop):
        yield {"type": "response.created", "response": {"status": "in_progress", "output": []}}
        items = []
        if answer.reasoning:
            items.append({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": answer.reasoning})
        if answer.text:
            content = [{"type": "output_text", "text": answer.text, "annotations": []}]
            items.append({"type": "message", "role": "assistant", "phase": "commentary", "content": content})
        items += [{"type": "function_call", "call_id": i, "name": name, "arguments": given} for i, name, given in calls]
        for item in items:
            yield {"type": "response.output_item.done", "item": item}
        usage = {"input_tokens": seen.input_tokens, "output_tokens": seen.output_tokens}
        usage["input_tokens_details"] = {"cached_tokens": seen.cached_tokens}
        reason = {"cut_off": "max_output_tokens", "refused": "content_filter"}.get(stop)
        status = "incomplete" if reason else "completed"
        response = {"status": status, "usage": usage, "incomplete_details": reason and {"reason": reason}}
        yield {"type": f"response.{status}", "response": response}


class Chat:
    provider, path = "compatible", "/chat/completions"

    def read(self, body):
        system, messages = "", []
        for message in body["messages"]:
            calls = (call["function"] for call in message.get("tool_calls", ()))
            text = _text(message["content"]) + "".join(call["name"] + call["arguments"] for call in calls)
            if message["role"] == "system":
                system = text
            else:
                messages.append((message["role"], text))
        tools = [tool["function"]["name"] for tool in body.get("tools", ())]
        return system, messages, tools, body.get("max_tokens") or body["max_completion_tokens"]

    def write(self, seen, answer, calls, stop):
        first, second = _halves(answer.text)
        deltas = [{"role": "assistant", "reasoning_content": answer.reasoning, "content": first}, {"content": second}]
        for index, (identity, name, arguments) in enumerate(calls):
            first, second = _halves(arguments)
            opening = {"index": index, "id": identity, "function": {"name": name, "arguments": first}}
            deltas += [{"tool_calls": [opening]}, {"tool_calls": [{"index": index, "function": {"arguments": second}}]}]
        for delta in deltas:
            yield {"choices": [{"index": 0, "delta": delta}]}
        reason = {"cut_off": "length", "refused": "content_filter"}.get(stop, "tool_calls" if calls else "stop")
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}
        if "stream_options" in seen.body:
            usage = {"prompt_tokens": seen.input_tokens, "completion_tokens": seen.output_tokens}
            yield {"choices": [], "usage": {**usage, "prompt_tokens_details": {"cached_tokens": seen.cached_tokens}}}


APIS = (Messages(), Responses(), Chat())
