package admin

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/machine"
)

// Loopback is the host of a daemon for which none is named.
const Loopback = "127.0.0.1"

// On a named host, daemons of a kind take ports from these upwards.
var firstPort = map[string]int{jobTracker: 7100, taskTracker: 7200}

// Hosts gives the host of each daemon to be made.
type Hosts struct{ JobTrackers, TaskTrackers []string }

var hostName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$`)

// Check says why the hosts can't be used.
func (h Hosts) Check() error {
	for _, host := range slices.Concat(h.JobTrackers, h.TaskTrackers) {
		if ip := net.ParseIP(host); ip.IsUnspecified() || ip == nil && !hostName.MatchString(host) {
			return fmt.Errorf("%q is not a machine's name or address, such as node1 or 10.0.0.1", host)
		}
	}
	return nil
}

// place gives each new daemon its name and port.
func (l *layout) place(hosts Hosts) ([]Daemon, error) {
	before := len(l.daemons)
	for i, host := range slices.Concat(hosts.JobTrackers, hosts.TaskTrackers) {
		d := Daemon{kind: taskTracker, host: host, number: 1}
		if i < len(hosts.JobTrackers) {
			d.kind = jobTracker
		}
		for _, other := range l.daemons {
			if other.kind == d.kind {
				d.number = max(d.number, other.number+1)
			}
		}
		d.Name = fmt.Sprint(d.kind, "-", d.number)
		d.Config = l.path(d.Name + ".yaml")
		if err := l.choosePort(&d); err != nil {
			return nil, err
		}
		l.daemons = append(l.daemons, d)
	}
	return l.daemons[before:], l.checkReach()
}

// checkReach refuses a cluster in which some daemons couldn't reach the others.
func (l *layout) checkReach() error {
	local := slices.IndexFunc(l.daemons, Daemon.onLoopback)
	named := slices.IndexFunc(l.daemons, func(d Daemon) bool { return !d.onLoopback() })
	if local >= 0 && named >= 0 {
		return fmt.Errorf("%s at %s couldn't reach %s on loopback: name every daemon's host, with --jobtracker-hosts and --tasktracker-hosts, or none",
			l.daemons[named].Name, l.daemons[named].URL, l.daemons[local].Name)
	}
	return nil
}

// onLoopback is also true of a daemon with no URL, which listens there by default.
func (d Daemon) onLoopback() bool {
	u, err := url.Parse(d.URL)
	return err != nil || d.URL == "" || strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback()
}

func (l *layout) choosePort(d *Daemon) error {
	for try := range 1000 {
		port := firstPort[d.kind] + try
		if d.host == Loopback {
			// Below the ports that outgoing connections take, so that it stays free.
			port = 20000 + rand.N(12000)
		}
		d.listen = net.JoinHostPort(d.host, strconv.Itoa(port))
		d.URL = "https://" + d.listen
		if slices.ContainsFunc(l.daemons, func(other Daemon) bool { return other.URL == d.URL }) || d.host == Loopback && !isFree(d.listen) {
			continue
		}
		if net.ParseIP(d.host) == nil && !strings.EqualFold(d.host, "localhost") {
			d.listen = fmt.Sprint(":", port) // a machine's own name often resolves to loopback there
		}
		return nil
	}
	return fmt.Errorf("found no free port on %s for %s", d.host, d.Name)
}

func isFree(address string) bool {
	listener, err := net.Listen("tcp", address)
	return err == nil && listener.Close() == nil
}

// share returns the slots and memory of each task tracker on this machine, or
// zeros if there is only one, which can take the defaults.
func (l *layout) share() (int, configs.Size) {
	n := 0
	for _, d := range l.daemons {
		if d.kind == taskTracker && d.onLoopback() {
			n++
		}
	}
	if n < 2 {
		return 0, 0
	}
	memory := configs.Size(machine.Memory()/2) / configs.Size(n)
	return max(runtime.GOMAXPROCS(0)/n, 1), max(memory/configs.MiB, 16) * configs.MiB
}
