package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/tandem/internal/base/progress"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/filesys"
)

func fsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fs",
		Short: "List, print, copy and remove files, local or on HDFS",
		Long: `List, print, copy and remove files. A path is local, file://… or hdfs://host:port/…;
with HADOOP_CONF_DIR set, also hdfs:///… or hdfs://nameservice/…. Quote a glob.`,
		Example: `  tandem fs put farm.csv hdfs://localhost:9000/data/
  tandem fs ls hdfs://localhost:9000/data`,
	}
	command.AddCommand(lsCommand(), catCommand(), rmCommand(),
		copyCommand("put", "Copy files or folders, usually to HDFS", "farm.csv hdfs://localhost:9000/data/"),
		copyCommand("get", "Copy files or folders, usually from HDFS", "hdfs://localhost:9000/out ."))
	return command
}

// globAll finds every match before a command acts on any.
func globAll(ctx context.Context, files *filesys.FS, patterns []string) ([]filesys.File, error) {
	var all []filesys.File
	for _, pattern := range patterns {
		matches, err := files.WithContext(ctx).Glob(pattern)
		if err != nil {
			return nil, err
		}
		all = append(all, matches...)
	}
	return all, nil
}

type listedFile struct {
	Path     string    `json:"path"`
	Folder   bool      `json:"folder"`
	Bytes    int64     `json:"bytes"`
	Modified time.Time `json:"modified"`
}

func (f listedFile) String() string {
	name, size := prose.Visible(f.Path), strconv.FormatInt(f.Bytes, 10)
	if f.Folder {
		name, size = name+"/", "-"
	}
	return fmt.Sprintf("%12s  %s  %s", size, f.Modified.Local().Format("2006-01-02 15:04"), name)
}

func lsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "ls PATH...",
		Short:   "List files, and what folders hold",
		Example: "  tandem fs ls 'hdfs://localhost:9000/data/*.csv'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return withFS(command, func(files *filesys.FS) error {
				matches, err := globAll(command.Context(), files, args)
				if err != nil {
					return err
				}
				listed := []listedFile{}
				for _, match := range matches {
					inside := []filesys.File{match}
					if match.Dir {
						if inside, err = files.List(match.Path); err != nil {
							return err
						}
					}
					for _, file := range inside {
						listed = append(listed, listedFile{file.Path, file.Dir, max(file.Size, 0), file.ModTime})
					}
				}
				return show(command, listed, func(w io.Writer) error {
					for _, file := range listed {
						if _, err := fmt.Fprintln(w, file); err != nil {
							return err
						}
					}
					return nil
				})
			})
		},
	}
}

func catCommand() *cobra.Command {
	var decompress bool
	command := &cobra.Command{
		Use:     "cat PATH...",
		Short:   "Print files, or the part files of an output folder",
		Example: "  tandem fs cat hdfs://localhost:9000/out",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if asJSON, _ := command.Flags().GetBool("json"); asJSON {
				return usagef("cat prints files as they are, so it takes no --json")
			}
			return withFS(command, func(files *filesys.FS) error {
				matches, err := files.WithContext(command.Context()).Expand(args...)
				for i := 0; i < len(matches) && err == nil; i++ {
					err = files.CopyTo(command.Context(), matches[i], command.OutOrStdout(), decompress)
				}
				return err
			})
		},
	}
	command.Flags().BoolVarP(&decompress, "decompress", "z", false, "decompress .gz, .bz2 and .zst files")
	return command
}

func copyCommand(name, short, example string) *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   name + " SOURCE... TARGET",
		Short: short,
		Long: short + `. A TARGET that is a folder, or ends in /,
takes the sources under their own names. A SOURCE of - is standard input.`,
		Example: "  tandem fs " + name + " " + example,
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return withFS(command, func(files *filesys.FS) error {
				copied, err := copyAll(command, files, args[:len(args)-1], args[len(args)-1], force)
				if errors.Is(err, fs.ErrExist) && !force {
					return fmt.Errorf("%w; --force replaces a file", err)
				} else if err != nil {
					return err
				}
				return showQuietly(command, "copied", copied)
			})
		},
	}
	command.Flags().BoolVarP(&force, "force", "f", false, "replace files that exist")
	return command
}

func copyAll(command *cobra.Command, files *filesys.FS, patterns []string, target string, force bool) ([]string, error) {
	ctx := command.Context()
	there, err := files.Stat(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	into := there.Dir || strings.HasSuffix(target, "/")
	if into {
		files.RemoveAbandonedDrafts(target)
	} else if resolved, err := files.Resolve(target); err == nil {
		files.RemoveAbandonedDrafts(filesys.Dir(resolved))
	}
	if len(patterns) == 1 && patterns[0] == "-" {
		if into {
			return nil, usagef("standard input has no name to take in the folder %s: name the file", target)
		}
		return []string{target}, files.CopyFrom(ctx, command.InOrStdin(), target, force)
	}
	sources, err := globAll(command.Context(), files, patterns)
	if err != nil {
		return nil, err
	}
	if len(sources) > 1 && !into {
		return nil, fmt.Errorf("%d sources need a folder to go in: write %s/", len(sources), target)
	}
	targets, taken := make([]string, len(sources)), map[string]string{}
	for i, source := range sources {
		targets[i] = target
		if into {
			targets[i] = filesys.Join(target, path.Base(source.Path))
		}
		if other, ok := taken[targets[i]]; ok {
			return nil, fmt.Errorf("%s and %s would both be copied to %s", other, source.Path, targets[i])
		}
		taken[targets[i]] = source.Path
	}
	for i, source := range sources {
		progress.Show(ctx, "copying %s", source.Path)
		if err := files.Copy(ctx, source, targets[i], force); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

func rmCommand() *cobra.Command {
	var recursive, skipTrash bool
	command := &cobra.Command{
		Use:     "rm PATH...",
		Short:   "Remove files, or on an HDFS that has a trash, move them there",
		Example: "  tandem fs rm -r hdfs://localhost:9000/out",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			for _, arg := range args {
				if base := path.Base(arg); base == "." || base == ".." {
					return usagef("%q is too easily a slip: name what to remove", arg)
				}
			}
			return withFS(command, func(files *filesys.FS) error {
				matches, err := globAll(command.Context(), files, args)
				if err != nil {
					return err
				}
				var paths []string
				for _, match := range matches {
					if filesys.Dir(match.Path) == match.Path {
						return fmt.Errorf("%s is the root of its file system", match.Path)
					} else if match.Dir && !recursive {
						return fmt.Errorf("%s is a folder: -r removes it with all that it holds", match.Path)
					}
					paths = append(paths, match.Path)
				}
				for _, name := range paths {
					if err := command.Context().Err(); err != nil {
						return err
					}
					if err := remove(command, files, name, skipTrash); err != nil {
						return err
					}
				}
				return showQuietly(command, "removed", paths)
			})
		},
	}
	command.Flags().BoolVarP(&recursive, "recursive", "r", false, "remove folders too")
	command.Flags().BoolVar(&skipTrash, "skip-trash", false, "remove for good, even where HDFS has a trash")
	return command
}

func remove(command *cobra.Command, files *filesys.FS, name string, skipTrash bool) error {
	if skipTrash {
		return files.RemoveAll(name)
	}
	trashed, err := files.Trash(name)
	if errors.Is(err, filesys.ErrNotTrashed) {
		return fmt.Errorf("%w; --skip-trash removes it for good", err)
	}
	if trashed != "" {
		fmt.Fprintf(command.ErrOrStderr(), "moved %s to the trash at %s\n", prose.Visible(name), prose.Visible(trashed))
	}
	return err
}

// showQuietly tells what was done only to a caller that asked for JSON.
func showQuietly(command *cobra.Command, done string, paths []string) error {
	return show(command, map[string][]string{done: paths}, func(io.Writer) error { return nil })
}
