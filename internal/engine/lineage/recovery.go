package lineage

import (
	"context"
	"errors"
	"fmt"

	"example.com/tandem/internal/base/wire"
	"example.com/tandem/internal/runtime/driver"
)

// errOutdated ends one start of an action.
var errOutdated = errors.New("something that the action read has come out differently")

// restartWhileChanging starts the action again while what it reads comes out differently.
func (x *Execution) restartWhileChanging(drive func(*Execution) error) error {
	for x.starts = 1; ; x.starts++ {
		x.mu.Lock()
		cause, err := x.outdatedBy, x.checkCheckpoints(x.action)
		x.outdatedBy = ""
		x.mu.Unlock()
		switch {
		case x.streaming:
			err = fmt.Errorf("%s came out differently when it was computed again, after some records had been returned: %s", cause, determinismAdvice)
		case x.starts > x.maxStarts:
			err = fmt.Errorf("%s came out differently when it was computed again, and the action has been started %d times: %s", cause, x.maxStarts, determinismAdvice)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", x.action.name, err)
		}
		if err := drive(x); !errors.Is(err, errOutdated) {
			return err
		}
		clear(x.usage)
		x.report.Skew = nil
	}
}

// LimitStarts sets how often one of an application's actions may start. It is for tests,
// since nothing ordinary makes an action start five times.
func LimitStarts(app *driver.App, starts int) { sessionOf(app).maxStarts = starts }

func (x *Execution) outdated() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.outdatedBy != ""
}

// maxPlans bounds the jobs that may end for lack of an input before an action gives up.
const maxPlans = 20

// replanWhileMissing tries again, with more of the lineage, while a job finds that
// something stored is gone. try is told the depth to which it must recompute.
func (x *Execution) replanWhileMissing(ctx context.Context, try func(recompute int) error) error {
	for plans, recompute := 1, 0; ; plans++ {
		err := try(recompute)
		failure, failed := errors.AsType[*wire.Failure](err)
		if missing := failed && failure.Kind == wire.InputMissing; !missing && !errors.Is(err, driver.ErrResultLost) {
			return err
		}
		if plans == maxPlans {
			return fmt.Errorf("%w, and stored data was lost under %d jobs in a row", err, plans)
		}
		foundLoss, err := x.refresh(ctx)
		if err != nil {
			return err
		}
		if !foundLoss {
			recompute = 2*recompute + 1
		}
	}
}

// rerunUnreportedMaps runs again the maps whose results were lost, so that what they
// added to accumulators counts.
func (x *Execution) rerunUnreportedMaps(ctx context.Context) error {
	for len(x.unreported) > 0 {
		g := x.unreported[0]
		x.unreported = x.unreported[1:]
		err := x.replanWhileMissing(ctx, func(recompute int) error {
			_, err := x.runJob(ctx, x.newJob(), g, nil, recompute, nil)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
