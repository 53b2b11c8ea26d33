package filesys

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrNotTrashed means that a file is still where it was.
var ErrNotTrashed = errors.New("can't be moved to the trash")

// Trash removes a file or folder as `hadoop fs -rm -r` does. On an HDFS whose trash is on,
// it moves it there and returns its new path. A local path, or one that is in the trash
// already, is removed for good. A missing path is no error.
func (f *FS) Trash(path string) (trashed string, err error) {
	s, name, err := f.locate(path)
	if err != nil {
		return "", err
	}
	remote, ok := s.(hdfsStore)
	if !ok {
		return "", s.removeAll(name)
	}
	conf, err := f.clusters.conf()
	if err != nil {
		return "", err
	}
	return remote.trash(name, conf)
}

func (s hdfsStore) trash(name string, conf hadoopConf) (string, error) {
	const intervalKey = "fs.trash.interval"
	if s.defaults.TrashInterval == 0 { // The namenode's setting comes before the client's.
		minutes, err := strconv.ParseFloat(cmp.Or(conf[intervalKey], "0"), 64)
		if err != nil {
			return "", conf.refuse(intervalKey, "a number of minutes")
		} else if minutes <= 0 {
			return "", s.removeAll(name)
		}
	}
	if err := s.mounts.refuseTree(name); err != nil {
		return "", err
	}
	if _, err := s.stat(name); err != nil {
		return "", ignore(err, fs.ErrNotExist)
	}
	root, err := s.trashRoot(name, cmp.Or(conf["dfs.user.home.dir.prefix"], "/user"))
	if err == nil && Within(name, root) {
		return "", s.removeAll(name)
	}
	var trashed string
	if err == nil {
		trashed, err = s.moveToTrash(name, root)
	}
	if err != nil {
		return "", fmt.Errorf("%s%s %w: %w", s.root, name, ErrNotTrashed, err)
	}
	return s.root + trashed, nil
}

// trashRoot is in the user's home, or in the file's encryption zone, which no file can be moved out of.
func (s hdfsStore) trashRoot(name, homes string) (string, error) {
	const encryptedFlag = 2                         // of HdfsFileStatusProto
	user, _, _ := strings.Cut(s.client.User(), "/") // A principal may name a host too.
	root := path.Join(homes, user, ".Trash")
	for dir := name; dir != "/"; {
		dir = path.Dir(dir)
		info, err := s.info(dir)
		if err != nil || status(info).GetFlags()&encryptedFlag == 0 {
			return root, err
		}
		root = path.Join(dir, ".Trash", user)
	}
	return root, nil
}

// moveToTrash keeps name's whole path under Current. A name that is taken there gets the time added.
func (s hdfsStore) moveToTrash(name, root string) (string, error) {
	if Within(root, name) {
		return "", errors.New("it holds the trash")
	}
	dir := path.Join(root, "Current", path.Dir(name))
	if err := s.mounts.refuse(dir); err != nil {
		return "", err
	}
	dir, err := s.makeTrashFolder(dir)
	if err != nil {
		return "", err
	}
	const overwriteField, toTrashField = 3, 4 // of Rename2RequestProto
	// With the second, the namenode asks for the rights that deleting would need.
	options := append(numberField(overwriteField, 0), numberField(toTrashField, 1)...)
	wanted := path.Join(dir, path.Base(name))
	for target := wanted; ; target = withTime(wanted) {
		if err := s.renameWith(name, target, options); !errors.Is(err, fs.ErrExist) {
			return target, err
		}
	}
}

// makeTrashFolder makes dir and its parents, and returns the name that it got.
func (s hdfsStore) makeTrashFolder(dir string) (string, error) {
	there, err := s.stat(dir)
	if err == nil && there.Dir {
		return dir, nil
	}
	// The namenode calls a path that leads through a file forbidden.
	if dir == "/" || ignore(err, fs.ErrNotExist, fs.ErrPermission, syscall.ENOTDIR) != nil {
		return "", err
	}
	parent, err := s.makeTrashFolder(path.Dir(dir))
	if err != nil {
		return "", err
	}
	wanted := path.Join(parent, path.Base(dir))
	for dir = wanted; ; dir = withTime(wanted) {
		if err := s.mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
		if there, err := s.stat(dir); err != nil || there.Dir {
			return dir, err
		}
	}
}

func withTime(name string) string { return name + strconv.FormatInt(time.Now().UnixMilli(), 10) }
