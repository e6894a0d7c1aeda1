"""The review page and the service, and what both need to listen safely."""

from importlib.util import find_spec

from rtefw.errors import RtefwError

if not (find_spec("fastapi") and find_spec("uvicorn")):
    raise RtefwError('This command needs a web server. Install it with: pip install "rtefw[web]"')
