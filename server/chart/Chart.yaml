# Names the chart, and the versions that it is for.
apiVersion: v2
name: parlor
description: Games night in VR, as several servers on one PostgreSQL database
type: application
version: 0.1.0
appVersion: 0.1.0
# The first with the preStop sleep action switched on.
kubeVersion: ">=1.30.0-0"
