package cachedengine

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// errOutdated ends one start of an action.
var errOutdated = errors.New("something that the action read has come out differently")

// untilSteady starts the action again while what it reads comes out differently.
func (x *execution) untilSteady(drive func() error) error {
	for x.starts = 1; ; x.starts++ {
		x.mu.Lock()
		cause, err := x.outdatedBy, x.checkCheckpoints(x.action)
		x.outdatedBy = ""
		x.mu.Unlock()
		if x.starts > x.maxStarts {
			err = fmt.Errorf("%s came out differently when it was computed again, and the action has been started %d times: %s", cause, x.maxStarts, steadyAdvice)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", x.action.name, err)
		}
		if err := drive(); !errors.Is(err, errOutdated) {
			return err
		}
		clear(x.usage)
		x.report.Skew = nil
	}
}

func (x *execution) outdated() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.outdatedBy != ""
}

// maxPlans bounds the jobs that may end for lack of an input before an action gives up.
const maxPlans = 20

// untilWhole tries again, with more of the lineage, while a job finds that something stored is gone.
func (x *execution) untilWhole(ctx context.Context, try func(doubt int) error) error {
	for plans, doubt := 1, 0; ; plans++ {
		err := try(doubt)
		failure, failed := errors.AsType[*wire.Failure](err)
		if missing := failed && failure.Kind == wire.InputMissing; !missing && !errors.Is(err, driver.ErrResultLost) {
			return err
		}
		if plans == maxPlans {
			return fmt.Errorf("%w, and stored data was lost under %d jobs in a row", err, plans)
		}
		news, err := x.refresh(ctx)
		if err != nil {
			return err
		}
		if !news {
			doubt = 2*doubt + 1
		}
	}
}

// hearAll runs again the maps whose results were lost, so that what they added counts.
func (x *execution) hearAll(ctx context.Context) error {
	for len(x.unheard) > 0 {
		g := x.unheard[0]
		x.unheard = x.unheard[1:]
		err := x.untilWhole(ctx, func(doubt int) error {
			_, err := x.runJob(ctx, x.app.NewJob(x.action.name), g, nil, doubt, nil)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
