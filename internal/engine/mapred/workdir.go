package mapred

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"

	"example.com/tandem/configs"
	"example.com/tandem/internal/base/scratch"
	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/runtime/driver"
)

// MakeWorkDir makes a private folder for the files that pass between jobs, and returns what removes
// it. If that fails or isn't called, closing the application does. The folder is in parent or, if that
// is empty, where ChooseWorkParent says.
func MakeWorkDir(ctx context.Context, app *driver.App, parent, near string) (dir string, remove func(), err error) {
	if parent == "" {
		trackers, err := app.Trackers(ctx)
		if err == nil {
			parent, err = ChooseWorkParent(app, trackers, near)
		}
		if err != nil {
			return "", nil, err
		}
	}
	if parent == "" {
		local, err := scratch.New(app.Config().TaskTracker.Dir)
		if err != nil {
			return "", nil, err
		}
		return local.Path, app.AtClose(local.Remove), nil
	}
	// The underscore hides it from a job that reads the folder above.
	dir, err = app.FS().Resolve(filesys.Join(parent, "_tandem-"+strings.ToLower(rand.Text()[:12])))
	if err == nil {
		err = app.FS().MkdirPrivate(dir)
	}
	if err != nil {
		return "", nil, err
	}
	return dir, app.AtClose(func() error { return app.FS().RemoveAll(dir) }), nil
}

// ChooseWorkParent finds a folder that every tracker reaches, with the help of near, the path of one
// of the jobs' files, if they have any. It is /tmp of that file's HDFS; or else "", for the scratch
// folder, if all the trackers are on this machine; or else Hadoop's folder, the file's own, or /tmp
// of the default HDFS.
func ChooseWorkParent(app *driver.App, trackers []wire.Tracker, near string) (parent string, err error) {
	if near != "" {
		if near, err = app.FS().Resolve(near); err != nil {
			return "", err
		}
	}
	if root := filesys.HDFSRoot(near); root != "" {
		return root + "/tmp", nil
	}
	switch config := app.Config(); {
	case len(trackers) > 0 && OnOneMachine(trackers):
		return "", nil
	case config.Job.Runner == configs.OnHadoop && config.Hadoop.Dir != "":
		return config.Hadoop.Dir, nil
	case near != "":
		return filesys.Dir(near), nil
	}
	if parent, err = app.FS().Resolve("hdfs:///tmp"); err != nil {
		return "", errors.New("no file system is known that all the task trackers share: name a folder on one")
	}
	return parent, nil
}

// OnOneMachine reports whether every tracker shares the driver's disks.
func OnOneMachine(trackers []wire.Tracker) bool {
	return !slices.ContainsFunc(trackers, func(t wire.Tracker) bool {
		address, err := url.Parse(t.URL)
		return err != nil || address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback()
	})
}
