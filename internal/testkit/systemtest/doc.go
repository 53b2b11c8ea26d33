// Package systemtest tests a cluster as it is deployed: the tandem program's own
// daemons, with the files of `tandem cluster init`, each on a machine of its own,
// beside MiniDFS. A machine is a network namespace, so the tests run on Linux alone.
// docs/fault-test.md describes them.
package systemtest
