package lifecycle

import (
	"context"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Unset undoes a setting. An instance that is gone needs nothing undone.
func (e *Engine) Unset(ctx context.Context, setting *catalog.Setting, uid string) error {
	done, err := e.takeTurn(ctx, uid)
	if err != nil {
		return err
	}
	defer done()
	if _, held := e.held.Load(settingKey(setting, uid)); held {
		return nil
	}
	target := Target{setting.Service, uid}
	instance, err := e.idle(ctx, target, waitLimit(ctx, setting.Service))
	if instance == nil || instance.Params[setting.Param.Code] == nil {
		return err
	}
	if instance.Phase == deck.PhaseSuspended {
		warn(ctx, "Object stays in the cloud", "The instance %s is suspended, so its %s stays as it is.", instance.Describe(), setting.Attribute)
		return nil
	}
	_, err = e.update(ctx, target, instance, Change{Set: catalog.Values{setting.Param.Path: setting.Off}})
	return err
}

// Set gives a setting its value, and leaves the instance's other parameters as they are.
func (e *Engine) Set(ctx context.Context, setting *catalog.Setting, uid, value string) error {
	_, err := e.Update(ctx, Target{setting.Service, uid}, Change{Set: catalog.Values{setting.Param.Path: value}})
	if err == nil {
		e.held.Store(settingKey(setting, uid), true)
	}
	return err
}

func settingKey(setting *catalog.Setting, uid string) string { return uid + "/" + setting.Name }
