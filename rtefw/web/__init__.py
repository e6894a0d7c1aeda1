"""The review page and the service, and what both need to listen safely."""

from importlib.util import find_spec

from rtefw.errors import RtefwError

if not all(map(find_spec, ["fastapi", "fastapi_offline", "uvicorn"])):
    raise RtefwError('This command needs a web server. Install it with: pip install "rtefw[web]"')
