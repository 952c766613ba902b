"""Prepares or serves one OpenStack service from NAME.conf in this folder. Usage: NAME prepare, or NAME PORT."""
import os
import sys
from collections.abc import Callable

NAME, TASK = sys.argv[1:]
CONFIG = ["--config-file", NAME + ".conf"]
sys.argv[1:] = CONFIG

if NAME in ("glance", "neutron", "nova"):
    import eventlet
    eventlet.monkey_patch()

from oslo_config import cfg
from oslo_utils import netutils

netutils.get_my_ipv4 = lambda: "127.0.0.1"


def serve(app: Callable[..., object]) -> None:
    import eventlet.wsgi
    eventlet.wsgi.server(eventlet.listen(("127.0.0.1", int(TASK))), app, log_output=False)


def one_at_a_time(app: Callable[..., object]) -> Callable[..., object]:
    """SQLite does not wait for a transaction that has read and then writes: it fails it if another wrote meanwhile."""
    import threading
    lock = threading.Lock()

    def locked(*request: object) -> object:
        with lock:
            return app(*request)
    return locked


def manage(main: Callable[[], int | None], *args: str) -> None:
    if not os.fork():
        sys.argv[1:] = CONFIG + list(args)
        sys.exit(main())
    assert os.wait()[1] == 0, args


def keystone() -> None:
    if TASK != "prepare":
        from keystone.server.flask import core
        return serve(core.initialize_application("public", config_files=CONFIG[1:]))
    from keystone.cmd.manage import main
    manage(main, "db_sync")
    manage(main, "fernet_setup", "--keystone-user", str(os.getuid()), "--keystone-group", str(os.getgid()))
    manage(main, "bootstrap", "--bootstrap-password", "local-admin", "--bootstrap-public-url", "http://127.0.0.1:9/v3")


def glance() -> None:
    if TASK == "prepare":
        from glance.cmd.manage import main
        return manage(main, "db_sync")
    import glance.async_
    import glance_store
    from glance.common import config
    from oslo_log import log
    log.register_options(cfg.CONF)
    config.parse_args()
    log.setup(cfg.CONF, NAME)
    glance.async_.set_threadpool_model("eventlet")
    glance_store.register_opts(cfg.CONF)
    glance_store.create_stores(cfg.CONF)
    serve(config.load_paste_app("glance-api"))


def placement() -> None:
    if TASK == "prepare":
        from placement.cmd.manage import main
        return manage(main, "db", "sync")
    from placement import wsgi
    wsgi._get_config_files = lambda env=None: CONFIG[1:]
    serve(wsgi.init_application())


def neutron() -> None:
    from pathlib import Path
    from neutron.common import config
    config.register_common_config_options()
    config.init(CONFIG)
    if TASK == "prepare":
        import sqlalchemy
        from neutron.db.migration.models import head
        return head.get_metadata().create_all(sqlalchemy.create_engine("sqlite:///neutron.db"))
    # Without agents no driver would bind a port, and Nova would refuse every server.
    Path("accept.egg-info").mkdir()
    Path("accept.egg-info/PKG-INFO").write_text("Name: accept\nVersion: 1\n")
    Path("accept.egg-info/entry_points.txt").write_text("[neutron.ml2.mechanism_drivers]\naccept = __main__:Accept\n")
    sys.path.append(str(Path.cwd()))
    from neutron_lib.plugins.ml2 import api
    from stevedore import extension
    extension.ExtensionManager.ENTRY_POINT_CACHE.clear()
    global Accept

    class Accept(api.MechanismDriver):
        connectivity = "l2"

        def initialize(self) -> None:
            pass

        def bind_port(self, context: api.PortContext) -> None:
            context.set_binding(context.segments_to_bind[0]["id"], "bridge", {}, status="ACTIVE")

    config.setup_logging()
    from neutron import objects
    objects.register_objects()
    serve(one_at_a_time(config.load_paste_app("neutron")))


def nova() -> None:
    if TASK == "prepare":
        from nova.cmd.manage import main
        manage(main, "api_db", "sync")
        manage(main, "cell_v2", "map_cell0", "--database_connection", f"sqlite:///{os.getcwd()}/nova_cell0.db?timeout=60")
        manage(main, "cell_v2", "create_cell", "--name", "cell1")
        return manage(main, "db", "sync")
    from nova import config, context, objects, service
    from nova.api import wsgi
    from nova.objects import host_mapping
    from oslo_log import log
    config.parse_args(sys.argv)
    log.setup(cfg.CONF, NAME)
    objects.register_all()
    # The fake transport works within one process only, so all of Nova lives here.
    for part in "conductor", "scheduler", "compute":
        service.Service.create(binary="nova-" + part, topic=part, periodic_enable=False).start()
    host_mapping.discover_hosts(context.get_admin_context())
    serve(wsgi.Loader().load_app("osapi_compute"))


globals()[NAME]()
