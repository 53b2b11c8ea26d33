package systemtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// The sandbox's own namespace is the router that joins the machines. Drivers and
// MiniDFS live there too. MiniDFS listens on loopback, so a machine has no loopback
// address of its own, and sends those packets to the router.
const (
	routerAddress = "10.0.0.1"
	hdfsAddress   = "127.0.0.1"

	routeLoopback = "/proc/sys/net/ipv4/conf/all/route_localnet"
)

func startRouter() error {
	return errors.Join(
		os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0),
		os.WriteFile(routeLoopback, []byte("1"), 0),
		// A partition's rules must come before the one that delivers to the router itself.
		ip("", "link set lo up", "rule add pref 1000 lookup local", "rule del pref 0"),
	)
}

// plugIn makes a machine, whose namespace and cable are named after its address.
func plugIn(host string) error {
	if err := ip("",
		"netns add "+host,
		fmt.Sprintf("link add name %s type veth peer name eth0 netns %[1]s", host),
		fmt.Sprintf("address add %s peer %s dev %[2]s", routerAddress, host),
		fmt.Sprintf("link set dev %s up", host),
	); err != nil {
		return err
	}
	return errors.Join(
		on(host, "sh", "-c", "echo 1 >"+routeLoopback).Run(),
		ip(host,
			"link set lo up", "address flush dev lo",
			fmt.Sprintf("address add %s peer %s dev eth0", host, routerAddress),
			"link set eth0 up", "route add default via "+routerAddress),
	)
}

// on returns a command that runs on a machine.
func on(host string, args ...string) *exec.Cmd {
	return exec.Command("ip", append([]string{"netns", "exec", host}, args...)...)
}

// partition has the router drop, without a word, what host and the others send each
// other. The router's own packets still arrive, so a driver's call is made and its
// answer is lost.
func partition(host string, others ...string) (heal func() error, err error) {
	var add, remove []string
	for _, other := range others {
		routes := [][2]string{{host, other}, {other, host}}
		if other == routerAddress || other == hdfsAddress {
			routes = routes[:1]
		}
		for _, route := range routes {
			rule := fmt.Sprintf("pref 100 from %s to %s blackhole", route[0], route[1])
			add, remove = append(add, "rule add "+rule), append(remove, "rule del "+rule)
		}
	}
	return func() error { return ip("", remove...) }, ip("", add...)
}
