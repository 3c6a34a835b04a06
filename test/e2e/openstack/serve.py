"""Runs one OpenStack service, from the configuration in the current folder.

Usage: serve.py SERVICE HOST PORT

A service's API and workers share this process, so that a message bus in memory can join them. Each function below
starts the workers, with fakes for whatever would touch a hypervisor, switch, disk or name server, and returns the API.
"""

import importlib
import os
import sys
import threading

NAME, HOST, PORT = sys.argv[1], sys.argv[2], int(sys.argv[3])
ZONES = os.environ["ZONES"].split()
HOSTS_IN_ZONE = 2
sys.argv = [NAME, "--config-file", f"etc/{NAME}/{NAME}.conf"]


def api(module="api"):
    return importlib.import_module(f"{NAME}.wsgi.{module}").application


def listen(port, application):
    from werkzeug.middleware.proxy_fix import ProxyFix
    from werkzeug.serving import run_simple

    # Neutron nests its transactions, so on SQLite it must answer one request at a time.
    run_simple(HOST, port, ProxyFix(application), threaded=NAME != "neutron")


def queue_writers():
    """SQLite fails a transaction that reads and then finds another writing. One that locks at once waits instead."""
    import sqlalchemy

    @sqlalchemy.event.listens_for(sqlalchemy.Engine, "before_cursor_execute", retval=True)
    def lock_at_once(_connection, _cursor, statement, parameters, *_):
        return "BEGIN IMMEDIATE" if statement == "BEGIN" else statement, parameters


def plain():
    queue_writers()
    return api()


def neutron():
    from neutron.tests.unit.plugins.ml2.drivers.mechanism_logger import LoggerMechanismDriver

    def bind_anywhere(_, port):
        port.set_binding(port.segments_to_bind[0]["id"], "ovs", {"port_filter": True}, status="ACTIVE")

    LoggerMechanismDriver.bind_port = bind_anywhere
    return api()


def nova():
    queue_writers()
    application = api("osapi_compute")
    from nova import context, objects, service
    from nova.api.metadata.handler import MetadataRequestHandler

    for worker in "conductor", "scheduler":
        service.Service.create(binary=f"nova-{worker}", topic=worker).start()
    for zone in ZONES:
        for number in range(HOSTS_IN_ZONE):
            service.Service.create(host=f"{zone}-host-{number}", binary="nova-compute", topic="compute").start()
    objects.host_mapping.discover_hosts(context.get_admin_context())
    threading.Thread(target=listen, args=(PORT + 1, MetadataRequestHandler()), daemon=True).start()
    return application


def cinder():
    from cinder import monkey_patch

    monkey_patch.patch()
    queue_writers()
    application = api()
    from cinder import service
    from cinder.tests.fake_driver import FakeLoggingVolumeDriver

    # A volume is made from an image without copying anything.
    FakeLoggingVolumeDriver.clone_image = lambda *_, **__: (None, True)
    # In one process, every service would report under the ID of the last.
    service.Service.report_state = lambda _: None
    service.Service.create(binary="cinder-scheduler").start()
    for zone in ZONES:
        service.Service.create(binary="cinder-volume", host=f"site@{zone}", service_name=zone, coordination=True).start()
    return application


def octavia():
    import sqlalchemy

    # Its migrations would have filled the tables that its foreign keys point to.
    @sqlalchemy.event.listens_for(sqlalchemy.pool.Pool, "checkout")
    def ignore_foreign_keys(connection, *_):
        connection.executescript("PRAGMA foreign_keys=OFF; PRAGMA journal_mode=WAL")

    application = api()
    from octavia.controller.queue.v2.consumer import ConsumerService
    from octavia.network.base import NetworkException
    from octavia.network.drivers.neutron.allowed_address_pairs import AllowedAddressPairsDriver
    from octavia.network.drivers.noop_driver.driver import NoopNetworkDriver
    from oslo_config import cfg

    # The real driver finds the networks and subnets that exist, and makes and deletes the load balancer's port.
    def real_if_found(method):
        fake = getattr(NoopNetworkDriver, method)

        def look_up(driver, key, context=None):
            try:
                return getattr(AllowedAddressPairsDriver(), method)(key, context)
            except NetworkException:
                if context:  # A user has named it. Otherwise it is a fake amphora's.
                    raise
                return fake(driver, key)

        return look_up

    for method in "get_network", "get_subnet":
        setattr(NoopNetworkDriver, method, real_if_found(method))
    NoopNetworkDriver.allocate_vip = lambda _, balancer: AllowedAddressPairsDriver().allocate_vip(balancer)
    NoopNetworkDriver.deallocate_vip = lambda _, vip: AllowedAddressPairsDriver().delete_port(vip.port_id)
    ConsumerService(0, cfg.CONF).run()
    return application


def designate():
    importlib.import_module("designate.cmd")  # Chooses threads.
    queue_writers()
    application = api()
    from designate import context, storage
    from designate.objects.adapters import DesignateAdapter
    from designate.worker.tasks.zone import PollForZone, SendNotify

    administrator = context.DesignateContext.get_admin_context(all_tenants=True)
    database = storage.get_storage()

    def serial_of(poll):
        return 0 if poll.zone.action == "DELETE" else database.get_zone(administrator, poll.zone.id).serial

    # The name server has every change at once.
    SendNotify.__call__ = lambda _: True
    PollForZone.__call__ = serial_of
    server = {"host": HOST, "port": 53}
    settings = {
        "ns_records": [{"hostname": "ns.example.org.", "priority": 1}],
        "nameservers": [server],
        "targets": [{"type": "fake", "masters": [server], "options": server}],
    }
    pool = database.find_pool(administrator, {"name": "default"})
    database.update_pool(administrator, DesignateAdapter.parse("YAML", settings, pool))
    for worker in "central", "worker", "producer":
        importlib.import_module(f"designate.{worker}.service").Service().start()
    return application


def swift():
    """Its proxy, and one replica on one disk. Swift has a web server of its own, so this never returns."""
    import eventlet

    eventlet.monkey_patch()
    from swift.common import ring, utils, wsgi

    utils.set_swift_dir(os.path.abspath("etc/swift"))
    os.makedirs("swift/disk")
    ports = {"account": 6202, "container": 6201, "object": 6200}
    for kind, port in ports.items():
        builder = ring.RingBuilder(part_power=4, replicas=1, min_part_hours=0)
        builder.add_dev({"region": 1, "zone": 1, "ip": HOST, "port": port, "device": "disk", "weight": 1})
        builder.rebalance()
        builder.get_ring().save(f"etc/swift/{kind}.ring.gz")

    def run(kind, port):
        application = wsgi.loadapp(os.path.abspath(f"etc/swift/{kind}.conf"))
        options = {"protocol": wsgi.SwiftHttpProtocol, "capitalize_response_headers": False}
        return eventlet.spawn(eventlet.wsgi.server, eventlet.listen((HOST, port)), application, **options)

    for kind, port in ports.items():
        run(kind, port)
    run("proxy", PORT).wait()


STARTERS = {start.__name__: start for start in (neutron, nova, cinder, octavia, designate, swift)}
listen(PORT, STARTERS.get(NAME, plain)())
