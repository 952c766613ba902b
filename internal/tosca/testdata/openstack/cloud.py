"""A real OpenStack control plane on loopback: Keystone, Glance, Placement, Neutron and Nova.

Usage: cloud.py ROOT, in an empty folder; ROOT holds Debian's unpacked packages. Once it serves, it prints "ready" and the
addresses and a token as JSON. Data is in SQLite and Nova has its fake hypervisor, so every API call and rule is real, but
no machine boots: never connect to an address that it reports.
"""
import fcntl
import hashlib
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from http.client import HTTPResponse
from pathlib import Path
from typing import Any

ROOT = Path(sys.argv[1])
SERVICE = Path(__file__).with_name("service.py")
# The empty databases are made once for each version of these two files.
EMPTY = ROOT / ("empty-" + hashlib.sha256(Path(__file__).read_bytes() + SERVICE.read_bytes()).hexdigest()[:12])
SERVICES = {"keystone": ("identity", "/v3"), "glance": ("image", ""), "placement": ("placement", ""),
            "neutron": ("network", ""), "nova": ("compute", "/v2.1")}
PASSWORD = "local-admin"


def settings(home: Path, urls: dict[str, str]) -> None:
    account = (f"auth_type = password\nauth_url = {urls['keystone']}\nusername = admin\npassword = {PASSWORD}\n"
               "project_name = admin\nuser_domain_id = default\nproject_domain_id = default\n")
    share = ROOT / "usr/share"
    own = {
        "keystone": f"[fernet_tokens]\nkey_repository = {home}/keys\n[fernet_receipts]\nkey_repository = {home}/keys\n"
                    "[identity]\npassword_hash_rounds = 4\n[token]\nexpiration = 86400\n",
        "glance": f"[paste_deploy]\nflavor = keystone\nconfig_file = {share}/glance-common/glance-api-paste.ini\n"
                  f"[glance_store]\nfilesystem_store_datadir = {home}/images\n",
        "placement": f"[placement_database]\nconnection = sqlite:///{home}/placement.db?timeout=60\n",
        "neutron": f"core_plugin = ml2\nservice_plugins = router\napi_paste_config = {share}/neutron-common/api-paste.ini\n"
                   "notify_nova_on_port_status_changes = false\nnotify_nova_on_port_data_changes = false\n"
                   "dhcp_agent_notification = false\nrouter_auto_schedule = false\nnetwork_auto_schedule = false\n"
                   "[ml2]\ntype_drivers = local\ntenant_network_types = local\nmechanism_drivers = accept\n"
                   "extension_drivers = port_security\n[quotas]\nquota_driver = neutron.db.quota.driver_null.DbQuotaDriverNull\n",
        "nova": "allow_resize_to_same_host = true\n"
                "my_ip = 127.0.0.1\ncompute_driver = fake.FakeDriver\nvif_plugging_timeout = 0\nvif_plugging_is_fatal = false\n"
                f"[api_database]\nconnection = sqlite:///{home}/nova_api.db?timeout=60\n[vnc]\nenabled = false\n"
                f"[wsgi]\napi_paste_config = {share}/nova-common/api-paste.ini\n[neutron]\n{account}valid_interfaces = public\n"
                f"[placement]\n{account}valid_interfaces = public\n[glance]\nvalid_interfaces = public\n",
    }
    for name, text in own.items():
        (home / f"{name}.conf").write_text(
            f"[DEFAULT]\nhost = local\ntransport_url = fake:/\nstate_path = {home}\nlog_file = {home}/{name}.log\n{text}"
            f"[database]\nconnection = sqlite:///{home}/{name}.db?timeout=60\n[oslo_concurrency]\nlock_path = {home}\n"
            f"[keystone_authtoken]\n{account}interface = public\nwww_authenticate_uri = {urls['keystone']}\n")


def launch(home: Path, name: str, task: str) -> subprocess.Popen[bytes]:
    env = {**os.environ, "PYTHONPATH": f"{ROOT}/usr/lib/python3/dist-packages", "EVENTLET_NO_GREENDNS": "yes"}
    with open(home / f"{name}.log", "a") as log:
        return subprocess.Popen([sys.executable, "-W", "ignore", SERVICE, name, task], cwd=home, env=env, stdout=log, stderr=log)


def fail(home: Path, name: str, why: str) -> None:
    sys.exit(f"{name} {why}\n{(home / f'{name}.log').read_text()[-3000:]}")


def prepare() -> None:
    with open(ROOT / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (EMPTY / "ready").exists():
            return
        shutil.rmtree(EMPTY, ignore_errors=True)
        EMPTY.mkdir()
        settings(EMPTY, {"keystone": "http://127.0.0.1:9/v3"})
        for name, process in {name: launch(EMPTY, name, "prepare") for name in SERVICES}.items():
            if process.wait():
                fail(EMPTY, name, "could not make its database")
        (EMPTY / "ready").touch()


def reserve_port() -> socket.socket:
    """Holds a port against other programs. Eventlet listens with SO_REUSEPORT, so the service can share it."""
    held = socket.socket()
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    held.bind(("127.0.0.1", 0))
    return held


class Cloud:
    """It has the networks `private` and `public`, routed; Ubuntu and CirrOS images; and the usual m1 flavors."""

    def __init__(self, home: Path) -> None:
        self.home, self.token = home, ""
        shutil.copytree(EMPTY, home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.log"))
        self.held = {name: reserve_port() for name in SERVICES}
        self.ports = {name: held.getsockname()[1] for name, held in self.held.items()}
        self.urls = {name: f"http://127.0.0.1:{self.ports[name]}{path}" for name, (_, path) in SERVICES.items()}
        settings(home, self.urls)
        self.point_at_home()
        self.serve("keystone", "glance", "placement", "neutron")
        self.register()
        self.serve("nova")
        self.furnish()

    def serve(self, *names: str) -> None:
        for name, process in {name: launch(self.home, name, str(self.ports[name])) for name in names}.items():
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", self.ports[name])) == 0:
                        break
                if process.poll() is not None:
                    fail(self.home, name, "did not start")
                time.sleep(0.1)
            print(name, "serves", flush=True)

    def point_at_home(self) -> None:
        for file in self.home.glob("*.db"):
            sqlite3.connect(file).execute("pragma journal_mode = wal")
        with sqlite3.connect(self.home / "keystone.db") as db:
            db.execute("update endpoint set url = ?", (self.urls["keystone"],))
        with sqlite3.connect(self.home / "nova_api.db") as db:
            db.execute("update cell_mappings set database_connection = replace(database_connection, ?, ?)",
                       (str(EMPTY), str(self.home)))

    def register(self) -> None:
        user = {"name": "admin", "domain": {"id": "default"}}
        self.token = self.request("keystone", "/auth/tokens", {"auth": {
            "identity": {"methods": ["password"], "password": {"user": {**user, "password": PASSWORD}}},
            "scope": {"project": user}}}).headers["X-Subject-Token"]
        for name, (kind, _) in list(SERVICES.items())[1:]:
            service = self("keystone", "/services", {"service": {"name": name, "type": kind}})["service"]
            self("keystone", "/endpoints", {"endpoint": {"service_id": service["id"], "interface": "public", "url": self.urls[name]}})

    def furnish(self) -> None:
        for name, cpus, ram, disk in ("tiny", 1, 512, 1), ("small", 1, 2048, 20), ("medium", 2, 4096, 40), ("large", 4, 8192, 80):
            self("nova", "/flavors", {"flavor": {"name": "m1." + name, "vcpus": cpus, "ram": ram, "disk": disk}})
        for name, distro, version in ("Ubuntu 22.04 LTS", "ubuntu", "22.04"), ("cirros-0.4.0-x86_64-disk", "cirros", "0.4.0"):
            image = self("glance", "/v2/images", {"name": name, "os_distro": distro, "os_version": version, "visibility": "public",
                                                  "disk_format": "raw", "container_format": "bare"})
            self.request("glance", f"/v2/images/{image['id']}/file", bytes(1024), "PUT")
        subnets = {}
        for name, cidr in ("public", "127.200.0.0/24"), ("private", "127.100.0.0/24"):
            network = self("neutron", "/v2.0/networks", {"network": {"name": name, "router:external": name == "public"}})["network"]
            subnets[name] = self("neutron", "/v2.0/subnets", {"subnet": {
                "name": name, "network_id": network["id"], "cidr": cidr, "ip_version": 4, "enable_dhcp": False}})["subnet"]
        router = self("neutron", "/v2.0/routers", {"router": {
            "name": "edge", "external_gateway_info": {"network_id": subnets["public"]["network_id"]}}})["router"]
        self("neutron", f"/v2.0/routers/{router['id']}/add_router_interface", {"subnet_id": subnets["private"]["id"]}, "PUT")

    def request(self, service: str, path: str, body: Any = None, method: str | None = None) -> HTTPResponse:
        raw = isinstance(body, bytes)
        request = urllib.request.Request(
            self.urls[service] + path, body if raw or body is None else json.dumps(body).encode(), method=method,
            headers={"X-Auth-Token": self.token, "Content-Type": "application/" + ("octet-stream" if raw else "json")})
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120)

    def __call__(self, service: str, path: str, body: Any = None, method: str | None = None) -> Any:
        return json.loads(self.request(service, path, body, method).read() or "null")


prepare()
print("prepared", flush=True)
cloud = Cloud(Path.cwd())
print("ready", json.dumps({"token": cloud.token, "urls": cloud.urls}), flush=True)
os.wait()
