# Lies over every built-in method: the parts that images and discrete actions need.
when:
  offline discrete:
    model: {low: {head: CategoricalHead}}
  powderworld:
    model: {low: {head: {temperature: 0.3}}}
  offline images:
    model:
      encoder: ImpalaEncoder
      space: {class_path: CodeSpace, taught_by_low: true}
      value_stage: 0
  procgen: {model: {encoder: {blocks: 2}}}
  images scene: &cropped {model: {encoder: {crop: 0.5}}}
  images cube: *cropped
  images puzzle: *cropped
  offline images laptop:
    model: {encoder: {channels: [8], blocks: 0, patch: 4}}
