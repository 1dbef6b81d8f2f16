"""An OpenAI-style server on loopback. `python -m tests.doubles.llm PORT` runs it alone."""

import json
import re
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def material(prompt):
    """The lines that a prompt presents, without its instructions."""
    return prompt.partition("\n\n")[0].splitlines()[1:]


def copyist(prompt):
    """A faithful model without wit: its notes are the longest sentences, its summary the first note."""
    lines = material(prompt)
    if "TITLE:" in prompt:
        return f"TITLE: {' '.join(lines[0].split()[:6])}\nOVERVIEW: {lines[0]}"
    sentences = [sentence for line in lines for sentence in re.split(r"(?<=[.?!]) ", line)]
    return "\n".join(f"FACT: {sentence}" for sentence in sorted(sentences, key=len, reverse=True)[:3])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][-1]["content"]
        self.server.prompts.append(prompt)
        self.server.models.append(body["model"])
        answer = self.server.answer(prompt)
        with suppress(ConnectionError):
            if isinstance(answer, int):
                return self.send_error(answer)
            choice = {"message": {"content": answer}, "finish_reason": "stop"}
            usage = {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(answer) // 4}
            reply = json.dumps({"model": "mock", "choices": [choice], "usage": usage}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)
        return None

    def log_message(self, *_):
        pass


@contextmanager
def serving(answer=copyist, port=0):
    """`answer` turns a prompt into a text, or into an HTTP status. It can be changed while serving."""
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        server.answer, server.prompts, server.models = answer, [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


if __name__ == "__main__":
    with serving(port=int(sys.argv[1])):
        threading.Event().wait()
