"""Invented exports, in the shapes that the apps write."""

MONDAY = 1749463200
"""2025-06-09 10:00 UTC."""


def telegram_message(number, text, sender=("Bo Lind", "user2"), **fields):
    return {
        "id": number,
        "type": "message",
        "date": "2025-06-09T12:00:00",
        "date_unixtime": str(MONDAY + number),
        "from": sender[0],
        "from_id": sender[1],
        "text": text,
    } | fields


def telegram_chat(*messages, **fields):
    return {"name": "Allotment", "type": "private_group", "id": 77, "messages": list(messages)} | fields


def slack_message(second, text, user="U2", **fields):
    return {"type": "message", "user": user, "text": text, "ts": f"{MONDAY + second}.000100"} | fields


def slack_files(channels):
    return {
        "users.json": [
            {"id": "U1", "name": "ada", "profile": {"real_name": "Ada Quill", "email": "ada@example.org"}},
            {"id": "U2", "name": "bo", "real_name": "Bo Lind"},
        ],
        "channels.json": [{"id": f"C{number}", "name": name} for number, name in enumerate(channels)],
    } | {f"{name}/2025-06-09.json": messages for name, messages in channels.items()}


def discord_message(number, text, **fields):
    author = {"id": "2", "name": "bo_l", "discriminator": "0000", "nickname": "Bo", "isBot": False}
    stamp = f"2025-06-09T12:00:{number:02}.5+02:00"
    return {
        "id": str(number),
        "type": "Default",
        "timestamp": stamp,
        "content": text,
        "author": author,
    } | fields


def discord_channel(*messages):
    return {
        "guild": {"id": "9", "name": "Choir"},
        "channel": {"id": "8", "name": "altos"},
        "messages": messages,
    }


def chatgpt_node(name, parent, role, *parts, second=0, **fields):
    content = {"content_type": "text", "parts": parts}
    message = {"id": name, "author": {"role": role}, "create_time": MONDAY + second, "content": content}
    return {"id": name, "parent": parent, "message": message | fields}


def chatgpt_conversation(*nodes, key="c1", **fields):
    mapping = {"root": {"id": "root", "parent": None, "message": None}} | {node["id"]: node for node in nodes}
    head = {"title": "Bread", "create_time": MONDAY}
    return head | {"mapping": mapping, "current_node": nodes[-1]["id"], "conversation_id": key} | fields


def claude_message(name, sender, text, **fields):
    content = [{"type": "text", "text": text}]
    stamp = "2025-06-09T10:00:00Z"
    return {"uuid": name, "sender": sender, "text": text, "content": content, "created_at": stamp} | fields


def claude_conversation(*messages, **fields):
    return {
        "uuid": "c1",
        "name": "Bread",
        "created_at": "2025-06-09T10:00:00Z",
        "chat_messages": messages,
    } | fields


def turns(*texts):
    return [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(texts)]


def each_app(*texts):
    """The same texts as every app exports them."""
    numbered = list(enumerate(texts))
    nodes = [chatgpt_node(f"m{n}", f"m{n - 1}" if n else "root", "user", text) for n, text in numbered]
    return {
        "telegram": telegram_chat(*(telegram_message(n + 1, text) for n, text in numbered)),
        "slack": [slack_message(n, text) for n, text in numbered],
        "discord": discord_channel(*(discord_message(n, text) for n, text in numbered)),
        "chatgpt": [chatgpt_conversation(*nodes)],
        "claude": [claude_conversation(*(claude_message(f"m{n}", "human", text) for n, text in numbered))],
        "openai": turns(*texts),
    }


APPS = list(each_app("a"))
