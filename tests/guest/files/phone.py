"""Runs in the guest: one request to its own page over HTTPS. Usage: phone.py TOKEN METHOD PATH <BODY"""

import ssl
import sys
from http.client import HTTPSConnection

token, method, path = sys.argv[1:]
body = sys.stdin.buffer.read()
kind = "application/json" if body.startswith(b"{") else "application/octet-stream"
page = HTTPSConnection("127.0.0.1", context=ssl._create_unverified_context())
page.request(method, path, body, {"Authorization": f"Bearer {token}", "Content-Type": kind})
answer = page.getresponse()
sys.stdout.buffer.write(answer.read())
sys.exit(answer.status >= 300)
