"""Starts each real application on a JDK, gives it its load, and returns the figures that its own users go by.

Each function takes a `Launch`. Servers listen on loopback only, and are stopped by their process id.
"""

import contextlib
import getpass
import os
import re
import socket
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DRIVERS = ROOT / "bench/drivers"
JARS = Path("/usr/share/java")
ZOOKEEPER = f"{JARS}/zookeeper.jar:{JARS}/slf4j-nop.jar"
TOMCAT = Path("/usr/share/tomcat10")
TOMCAT_EXAMPLES = Path("/usr/share/tomcat10-examples/examples")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "gcmeter")
SPARK = CACHE / "spark"
LONGEST_RUN = 60

Figures = dict[str, float]  # "seconds", "per_second" or "p99_ms". It is empty if the application failed.


@dataclass
class Launch:
    jdk: Path
    options: list[str]
    load: str  # The name of one that the application has, or empty for its usual one.
    seconds: int  # Of the load on a server.
    folder: Path  # For this run alone.
    common: Path  # For what all runs share.
    gcmeter: str
    prefix: tuple[str, ...] = ()  # A command that ends by becoming the rest of its arguments.

    def tool(self, name: str) -> str:
        return str(self.jdk / "bin" / name)

    @contextlib.contextmanager
    def started(self, *command: str | Path, **environment: str) -> Iterator["subprocess.Popen[bytes]"]:
        """Runs a command that is or becomes the JVM, with the recorder beside it."""
        environment = os.environ | {"JAVA_HOME": str(self.jdk)} | environment
        with open(self.folder / "output.txt", "w") as output:
            command = (*self.prefix, *command)
            with subprocess.Popen(command, cwd=self.folder, env=environment, stdout=output, stderr=output) as jvm:
                while jvm.poll() is None and not Path(f"/tmp/hsperfdata_{getpass.getuser()}/{jvm.pid}").exists():
                    time.sleep(0.01)
                with subprocess.Popen([self.gcmeter, "record", self.folder / "recorded", str(jvm.pid)], stderr=output):
                    try:
                        yield jvm
                    finally:
                        jvm.terminate()
                        with contextlib.suppress(subprocess.TimeoutExpired):
                            jvm.wait(10)
                        jvm.kill()

    def timed(self, *command: str | Path, **environment: str) -> Figures:
        start = time.monotonic()
        with self.started(*command, **environment) as jvm, contextlib.suppress(subprocess.TimeoutExpired):
            if jvm.wait(LONGEST_RUN) == 0:
                return {"seconds": time.monotonic() - start}
        return {}

    def compiled(self, driver: str, class_path: str) -> str:
        """The class path with the driver added."""
        jar = self.common / f"{driver}.jar"
        if not jar.exists():
            classes = self.common / driver
            javac = ["javac", "-nowarn", "-proc:none", "--release", "8", "-cp", class_path, "-d", str(classes)]
            subprocess.run([*javac, DRIVERS / f"{driver}.java"], check=True)
            subprocess.run(["jar", "cf", jar, "-C", classes, "."], check=True)
        return f"{jar}:{class_path}"

    def sources(self) -> Path:
        return next(self.jdk.glob("**/src.zip"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return int(taken.getsockname()[1])


def wait_for(port: int, jvm: "subprocess.Popen[bytes]") -> bool:
    deadline = time.monotonic() + LONGEST_RUN
    while jvm.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True
        time.sleep(0.1)
    return False


def configure_tomcat(folder: Path, port: int, connector: str = "", host: str = "") -> None:
    """With its own examples. `connector` has more attributes for that element, and `host` more elements inside it."""
    (folder / "conf").mkdir(exist_ok=True)
    (folder / "conf/server.xml").write_text(
        f"""<Server port="-1"><Service name="Catalina">
        <Connector address="127.0.0.1" port="{port}" bindOnInit="false" maxKeepAliveRequests="-1" {connector}/>
        <Engine name="Catalina" defaultHost="localhost"><Host name="localhost" autoDeploy="false">
        <Context path="/examples" docBase="{TOMCAT_EXAMPLES}"><JarScanner scanClassPath="false"/>
        <Resources allowLinking="true"/></Context>{host}</Host></Engine></Service></Server>"""
    )
    (folder / "conf/logging.properties").write_text("handlers=java.util.logging.ConsoleHandler\n.level=WARNING")


def shop_context(folder: Path) -> str:
    """Builds drivers/ShopServlet.java in the folder, and returns the element that serves it as /shop/."""
    inside = folder / "shop/WEB-INF"
    if not inside.exists():
        (inside / "classes").mkdir(parents=True)
        javac = ["javac", "--release", "11", "-cp", f"{TOMCAT}/lib/servlet-api.jar", "-d", f"{inside}/classes"]
        subprocess.run([*javac, DRIVERS / "ShopServlet.java"], check=True)
        (inside / "web.xml").write_text(
            """<web-app><servlet><servlet-name>s</servlet-name><servlet-class>ShopServlet</servlet-class></servlet>
            <servlet-mapping><servlet-name>s</servlet-name><url-pattern>/</url-pattern></servlet-mapping></web-app>"""
        )
    return f'<Context path="/shop" docBase="{inside.parent}"><JarScanner scanClassPath="false"/></Context>'


@contextlib.contextmanager
def started_tomcat(
    launch: Launch, connector: str = "", host: str = ""
) -> Iterator[tuple["subprocess.Popen[bytes]", int]]:
    port = free_port()
    configure_tomcat(launch.folder, port, connector, host)
    settings = {"CATALINA_BASE": str(launch.folder), "CATALINA_OPTS": " ".join(launch.options)}
    with launch.started(TOMCAT / "bin/catalina.sh", "run", **settings) as jvm:
        yield jvm, port


def post_forms(servlets: str, seconds: int) -> Figures:
    """800 forms of 20 KB a second, or as many of those as it answers."""
    hey = f"hey -c 8 -q 100 -z {seconds}s -m POST -T application/x-www-form-urlencoded".split()
    form = f"firstname={'a' * 20000}&lastname=b"
    report = subprocess.run(
        [*hey, "-d", form, f"{servlets}/RequestParamExample"], capture_output=True, text=True
    ).stdout
    rate = re.search(r"Requests/sec:\s+([\d.]+)", report)
    return (
        {"per_second": float(rate[1])} if rate and "Error distribution" not in report and "[500]" not in report else {}
    )


def tomcat(launch: Launch) -> Figures:
    """Under wrk. With the load "sessions", each request opens a session. The load "steady" has a fixed rate."""
    servlet = (
        f"SessionExample?dataname=a&datavalue={'b' * 500}" if launch.load == "sessions" else "RequestHeaderExample"
    )
    with started_tomcat(launch) as (jvm, port):
        if not wait_for(port, jvm):
            return {}
        servlets = f"http://127.0.0.1:{port}/examples/servlets/servlet"
        if launch.load == "steady":
            return post_forms(servlets, launch.seconds)
        wrk = ["wrk", "-t1", "-c8", f"-d{launch.seconds}s", "--latency", f"{servlets}/{servlet}"]
        report = subprocess.run(wrk, capture_output=True, text=True).stdout
    rate, p99 = re.search(r"Requests/sec: +([\d.]+)", report), re.search(r"99% +([\d.]+)(us|ms|s)", report)
    if not rate or not p99 or "Non-2xx" in report:
        return {}
    return {"per_second": float(rate[1]), "p99_ms": float(p99[1]) * {"us": 0.001, "ms": 1, "s": 1000}[p99[2]]}


@contextlib.contextmanager
def started_zookeeper(launch: Launch) -> Iterator[tuple["subprocess.Popen[bytes]", int]]:
    port = free_port()
    # Its log of transactions is kept in memory, so that the disk does not set the pace. A container would be charged
    # with that.
    data = tempfile.TemporaryDirectory(dir=launch.folder if launch.prefix else "/dev/shm")
    settings = (
        f"dataDir={data.name} clientPort={port} clientPortAddress=127.0.0.1 admin.enableServer=false forceSync=no"
    )
    (launch.folder / "zoo.cfg").write_text(
        "\n".join([*settings.split(), "snapCount=100000000", "digest.enabled=false"])
    )
    main = "org.apache.zookeeper.server.ZooKeeperServerMain"
    with data, launch.started(launch.tool("java"), *launch.options, "-cp", ZOOKEEPER, main, "zoo.cfg") as jvm:
        yield jvm, port


def zookeeper(launch: Launch) -> Figures:
    """With the load "reads", nothing is rewritten. "steady" reads at a fixed rate, and "large" has more nodes."""
    client = ["java", "-XX:+UseSerialGC", "-Xms256m", "-Xmn16m", "-cp", launch.compiled("ZooKeeperLoad", ZOOKEEPER)]
    rates = ["0" if launch.load == "reads" else "400", "1000" if launch.load == "steady" else "0"]
    nodes = "800000" if launch.load == "large" else "200000"
    with started_zookeeper(launch) as (jvm, port), contextlib.suppress(subprocess.SubprocessError):
        if wait_for(port, jvm):
            client += ["ZooKeeperLoad", str(port), str(launch.seconds), *rates, nodes]
            figures = subprocess.check_output(client, timeout=LONGEST_RUN, stderr=subprocess.DEVNULL).split()
            return dict(zip(["per_second", "p99_ms"], map(float, figures)))
    return {}


def h2(launch: Launch) -> Figures:
    script = ["org.h2.tools.RunScript", "-url", "jdbc:h2:mem:", "-script", str(DRIVERS / "ledger.sql")]
    return launch.timed(launch.tool("java"), *launch.options, "-cp", JARS / "h2.jar", *script)


def lucene(launch: Launch) -> Figures:
    jars = launch.compiled("LuceneJob", str(next(JARS.glob("lucene-core-8*.jar"))))
    return launch.timed(launch.tool("java"), *launch.options, "-cp", jars, "LuceneJob", CACHE / "jdks/8/src.zip")


def javac(launch: Launch) -> Figures:
    """It compiles XPath and XSLT from the sources of its own JDK."""
    unpacked = launch.common / f"sources-{launch.jdk.parents[1].name}"
    if not unpacked.exists():
        with zipfile.ZipFile(launch.sources()) as archive:
            wanted = ("java.xml/com/sun/org/apache/xpath/", "java.xml/com/sun/org/apache/xalan/")
            archive.extractall(unpacked, [name for name in archive.namelist() if name.startswith(wanted)])
    module = unpacked / "java.xml"
    files = [str(file) for file in module.glob("**/*.java")]
    (launch.folder / "files").write_text("\n".join(sorted(files)))
    options = [f"-J{option}" for option in launch.options]
    return launch.timed(
        launch.tool("javac"), *options, "-nowarn", "--patch-module", f"java.xml={module}", "-d", "out", "@files"
    )


def spark(launch: Launch) -> Figures:
    home = next(SPARK.glob("**/pyspark/jars")).parent
    job = launch.compiled("SparkJob", f"{home}/jars/*").split(":")[0]
    heap = [option[4:] for option in launch.options if option.startswith("-Xmx")][-1]
    others = " ".join(option for option in launch.options if not option.startswith("-Xmx"))
    settings = ["spark.ui.enabled=false", "spark.testing.reservedMemory=0", "spark.local.dir=scratch"]
    command = [f"{home}/bin/spark-submit", "--master", "local[2]", "--driver-memory", heap]
    command += ["--driver-java-options", others, *(f"--conf={each}" for each in settings), "--class", "SparkJob", job]
    return launch.timed(*command, SPARK_HOME=str(home), SPARK_LOCAL_IP="127.0.0.1")


APPLICATIONS = {each.__name__: each for each in (tomcat, zookeeper, h2, lucene, javac, spark)}
