//! Checks the Helm chart against a real control plane, with the value sets in `xtask/chart`.

mod cluster;

use crate::command::{announce, root};
use anyhow::{Context, Result, ensure};
use cluster::{Cluster, output, refuses};
use std::fs;
use std::process::Command;

const SETS: [&str; 4] = ["least", "nodes", "services", "bare"];
const OWN_URL: &str = "{.spec.containers[0].env[?(@.name=='PARLOR_OWN_URL')].value}";
const PLACE: &str = "{.spec.containers[0].env[0].valueFrom.fieldRef.fieldPath}";
const PORTS: &str = "{range .spec.ports[*]}{.protocol}:{.port} {end}";
const HOST_PORTS: &str = "{range .spec.containers[0].ports[*]}{.protocol}:{.hostPort} {end}";

/// A value set, some of its objects, a JSON path, and what that finds in each once it is installed.
#[rustfmt::skip]
const FACTS: &[(&str, &str, &str, &str)] = &[
    ("least", "pods", OWN_URL, "https://$(PLACE):8787"),
    ("least", "pods", PLACE, "status.hostIP"),
    ("least", "pods", HOST_PORTS, "TCP:8787 UDP:8787"),
    ("least", "pods", "{.spec.enableServiceLinks}", "false"),
    ("least", "pods", "{..preStop.sleep.seconds} {..terminationGracePeriodSeconds}", "15 25"),
    ("least", "services", PORTS, "TCP:443 UDP:443"),
    ("least", "services", "{.spec.type} {.spec.externalTrafficPolicy}", "LoadBalancer Local"),
    ("nodes", "pods", OWN_URL, "https://$(PLACE).games.example:8787"),
    ("nodes", "pods", PLACE, "spec.nodeName"),
    ("nodes", "pods", "{..env[?(@.name=='PARLOR_SEED')].value}", "1000000"),
    ("nodes", "pods", "{..env[?(@.name=='PARLOR_SIGN_IN_CLIENT_ID')].value}", "a$$(PLACE)"),
    ("nodes", "services", "{.spec.type} {.spec.ports[0].port}", "ClusterIP 80"),
    ("nodes", "ingresses", "{..host} {..path} {..secretName}", "play.games.example /parlor wildcard"),
    ("nodes", "hpa", "{.spec.scaleTargetRef.kind} {.spec.metrics[*].type}", "Deployment Resource Pods"),
    ("nodes", "podmonitors", "{.spec.podMetricsEndpoints[0].port}", "tcp"),
    ("services", "pods", OWN_URL, "https://$(PLACE).games.example:443"),
    ("services", "pods", PLACE, "metadata.name"),
    ("services", "pods", "{..sysctls[0].value}", "443"),
    ("services", "services", PORTS, "TCP:443 UDP:443"),
    ("services", "services --field-selector=metadata.name=parlor-2",
        r"{.metadata.annotations.games\.example/name}", "parlor-2.games.example is 2"),
    ("services", "hpa", "{.spec.scaleTargetRef.kind}", "StatefulSet"),
    ("bare", "pods", OWN_URL, "https://[$(PLACE)]:8787"),
    ("bare", "services", PORTS, "TCP:8443"),
];

/// What is set over the least values, and what installing that must say.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str)] = &[
    ("image.repository=", "set image.repository to"),
    ("publicUrl=", "set publicUrl to"),
    ("database.secret=", "set database.secret to"),
    ("direct.mode=service", "set direct.domain,"),
    ("ingress.enabled=true", "set proxies to"),
    ("ingress.enabled=true,publicUrl=https://192.0.2.7", "an Ingress needs a name"),
    ("autoscaling.enabled=true,autoscaling.minReplicas=7", "is above autoscaling.maxReplicas"),
    ("autoscaling.enabled=true,autoscaling.cpuPercent=0", "set autoscaling.cpuPercent or"),
    ("autoscaling.enabled=true,resources=null", "set resources.requests.cpu,"),
    ("settings.sign_in_client_id=a,secretSettings.sign_in_client_id.secret=a,\
      secretSettings.sign_in_client_id.key=a", "is in both settings and secretSettings"),
    ("publicUrl=games.example", "at '/publicUrl'"),
    ("direct.port=0", "at '/direct/port'"),
    ("replica=3", "'replica' not allowed"),
    ("settings.max_room=3", "invalid propertyName 'max_room'"),
    ("settings.admin_token=in-plain-sight", "invalid propertyName 'admin_token'"),
    // Only the API server can know this one.
    ("affinity.nodeAfinity.a=b", "nodeAfinity: field not declared in schema"),
];

pub(crate) fn run() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the chart's check needs Linux");
    announce("Checking the Helm chart");
    let cluster = &mut Cluster::start()?;
    let helm = output(&mut cluster.helm("version --short"))?;
    eprintln!("Helm {helm}\n{}", output(&mut cluster.kubectl("version"))?);
    let given = root().join("xtask/chart/cluster.yaml");
    output(cluster.kubectl("create --filename").arg(given))?;
    cluster.wait("the PodMonitor kind", |cluster| {
        output(&mut cluster.kubectl("get podmonitors"))
    })?;

    let mut manifests = String::new();
    for set in SETS {
        eprintln!("Installing {set}.yaml");
        manifests += &install(cluster, set).with_context(|| format!("with {set}.yaml"))?;
    }
    eprintln!("Placing and evicting pods");
    place_and_evict(cluster)?;
    eprintln!("Scaling the pods that have Services");
    scale(cluster)?;
    eprintln!("Upgrading from each value set to the next");
    for set in SETS {
        output(&mut release(cluster, "upgrade", "bare", set))?;
    }
    // A merge that goes by port numbers alone would keep one protocol of the two.
    output(release(cluster, "upgrade", "bare", "bare").arg("--set=direct.port=9001"))?;
    let ports = each(cluster, "bare", "deployments", "{..ports[*].protocol}")?;
    ensure!(ports == ["TCP UDP"], "a new port leaves {ports:?}");
    eprintln!("Refusing {} mistakes", MISTAKES.len());
    output(&mut cluster.kubectl("create namespace mistakes"))?;
    for (values, message) in MISTAKES {
        let mut install = release(cluster, "install", "mistakes", "least");
        refuses(install.args(["--set", values]), message)?;
    }
    eprintln!("Finding each variable among the server's keys");
    variables_are_keys(&manifests)
}

/// Helm, given the chart and a value set.
fn helm(cluster: &Cluster, words: &str, set: &str) -> Command {
    let mut helm = cluster.helm(words);
    helm.arg(root().join("server/chart"));
    for set in ["least", set] {
        helm.arg("--values");
        helm.arg(root().join(format!("xtask/chart/{set}.yaml")));
    }
    helm
}

fn release(cluster: &Cluster, verb: &str, namespace: &str, set: &str) -> Command {
    helm(cluster, &format!("{verb} -n {namespace} parlor"), set)
}

/// What a JSON path finds in each of a namespace's objects.
fn each(cluster: &Cluster, namespace: &str, objects: &str, path: &str) -> Result<Vec<String>> {
    let mut get = cluster.kubectl(&format!("get -n {namespace} {objects} --output"));
    get.arg(format!("jsonpath={{range .items[*]}}{path}|{{end}}"));
    let text = output(&mut get)?;
    let found = text.split_terminator('|');
    Ok(found.map(|item| item.trim().to_owned()).collect())
}

/// Waits until that is as wanted, in any order.
fn settle(
    cluster: &mut Cluster,
    namespace: &str,
    objects: &str,
    path: &str,
    wanted: &[&str],
) -> Result<()> {
    cluster.wait(&format!("{path} of {objects}"), |cluster| {
        let mut found = each(cluster, namespace, objects, path)?;
        found.sort();
        ensure!(found == wanted, "it is {found:?}, and not {wanted:?}");
        Ok(())
    })
}

/// Installs a value set in a namespace of its name, and returns its manifests.
fn install(cluster: &mut Cluster, set: &str) -> Result<String> {
    output(&mut helm(cluster, "lint --strict", set))?;
    output(&mut cluster.kubectl(&format!("create namespace {set}")))?;
    let manifests = output(&mut release(cluster, "template", set, set))?;
    fs::write(cluster.folder.join("manifests.yaml"), &manifests)?;
    let strictly = "create --dry-run=server --validate=strict --filename manifests.yaml";
    output(
        cluster
            .kubectl(strictly)
            .args(["-n", set, "--warnings-as-errors"]),
    )?;

    let restrict = format!("label namespace {set} pod-security.kubernetes.io/warn=restricted");
    output(&mut cluster.kubectl(&restrict))?;
    let mut restricted = cluster.kubectl(strictly);
    restricted.args(["-n", set, "--warnings-as-errors"]);
    if manifests.contains("hostPort: ") {
        let only = "\"restricted:latest\": hostPort (container \"server\" uses hostPort 8787)\n";
        refuses(&mut restricted, only)?;
    } else {
        output(&mut restricted)?;
        output(&mut cluster.kubectl(&restrict.replace("warn", "enforce")))?;
    }

    output(&mut release(cluster, "install", set, set))?;
    cluster.wait("a pod", |cluster| {
        let events = each(cluster, set, "events", "{.message}")?;
        let pods = each(cluster, set, "pods", "{.metadata.name}")?;
        ensure!(!pods.is_empty(), "there is none, after {events:?}");
        Ok(())
    })?;
    for (_, objects, path, wanted) in FACTS.iter().filter(|fact| fact.0 == set) {
        let found = each(cluster, set, objects, path)?;
        ensure!(
            !found.is_empty() && found.iter().all(|item| item == wanted),
            "{path} of {objects} is {found:?}, and not {wanted:?}"
        );
    }
    Ok(manifests)
}

/// A third pod finds no node of its own, and of two that are ready only one may be evicted.
fn place_and_evict(cluster: &mut Cluster) -> Result<()> {
    // On a port of their own, since other value sets' pods hold the usual one.
    output(&mut cluster.kubectl("create namespace placed"))?;
    let replicas = |cluster: &Cluster, verb: &str, count: u8| {
        let mut helm = release(cluster, verb, "placed", "least");
        output(helm.arg(format!("--set=direct.port=9000,replicas={count}")))
    };
    let place = "{.spec.nodeName}{.status.conditions[?(@.type=='PodScheduled')].reason}";
    replicas(cluster, "install", 3)?;
    let wanted = ["Unschedulable", "one", "two"];
    settle(cluster, "placed", "pods", place, &wanted)?;
    replicas(cluster, "upgrade", 2)?;
    settle(cluster, "placed", "pods", place, &["one", "two"])?;

    let pods = each(cluster, "placed", "pods", "{.metadata.name}")?;
    let ready = r#"{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}"#;
    for pod in &pods {
        let patch = format!("patch -n placed pod {pod} --subresource=status --patch {ready}");
        output(&mut cluster.kubectl(&patch))?;
    }
    let budget = "{.status.currentHealthy} {.status.disruptionsAllowed}";
    settle(cluster, "placed", "pdb", budget, &["2 1"])?;
    let evict = |pod: &str| -> Result<Command> {
        let eviction = format!(
            r#"{{"apiVersion":"policy/v1","kind":"Eviction","metadata":{{"name":"{pod}"}}}}"#
        );
        fs::write(cluster.folder.join("eviction.json"), eviction)?;
        let path = format!("/api/v1/namespaces/placed/pods/{pod}/eviction");
        Ok(cluster.kubectl(&format!("create --raw {path} --filename eviction.json")))
    };
    output(&mut evict(&pods[0])?)?;
    refuses(&mut evict(&pods[1])?, "disruption budget")
}

/// At the autoscaler's maximum, each pod is the only one that its Service selects.
fn scale(cluster: &mut Cluster) -> Result<()> {
    output(&mut cluster.kubectl("scale -n services statefulset/parlor --replicas=3"))?;
    let (pods, name) = (["parlor-0", "parlor-1", "parlor-2"], "{.metadata.name}");
    settle(cluster, "services", "pods", name, &pods)?;
    for pod in pods {
        let mut get = cluster.kubectl(&format!("get -n services service/{pod} --output"));
        get.arg("go-template={{range $key, $value := .spec.selector}}{{$key}}={{$value}},{{end}}");
        let selected = format!("pods -l {}", output(&mut get)?.trim_end_matches(','));
        let found = each(cluster, "services", &selected, name)?;
        ensure!(found == [pod], "the Service {pod} selects {found:?}");
    }
    Ok(())
}

/// The server ignores a variable that it does not know, so a renamed key would pass unseen.
fn variables_are_keys(manifests: &str) -> Result<()> {
    let read = |path: &str| fs::read_to_string(root().join("server").join(path));
    let text = manifests.to_owned() + &read("Containerfile")?;
    let is_end = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let words = text.split(is_end);
    let set = words.filter_map(|word| word.strip_prefix("PARLOR_"));
    let mut names: Vec<_> = set.map(str::to_lowercase).collect();
    // The keys that `settings` and `secretSettings` take.
    for after in read("chart/values.schema.json")?
        .split("propertyNames")
        .skip(1)
    {
        let list = after.split(['[', ']']).nth(1).unwrap_or_default();
        names.extend(list.split('"').skip(1).step_by(2).map(str::to_owned));
    }
    let keys = read("src/configuration/keys.rs")?;
    names.retain(|name| !keys.contains(&format!("key!(\"{name}\",")));
    names.sort();
    names.dedup();
    ensure!(names.is_empty(), "the server has no keys {names:?}");
    Ok(())
}
