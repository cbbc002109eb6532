# Elastic subgoals with diffusion policies, as the ESD paper describes it.
# The paper gives no schedule or temperatures. The chain's length, the temperatures and the share of random goals are
# its released code's. The schedule is Diffusion-QL's, since the released one cannot go with noise prediction.
model:
  name: esd
  value_stage: 0.5  # Algorithm 1
  goals: {policy_random: 0.3}
  selector: ElasticSelector
  high:
    head: &head {class_path: DiffusionHead, steps: 20, schedule: vp, prediction: epsilon}
    objective: {class_path: WeightedRegression, temperature: 3}
  low:
    head: *head
    objective: {class_path: WeightedRegression, temperature: 1}
    critic: {class_path: ExpectileCritic, advantage: td}
when:
  scene:
    model: {selector: {max_steps: 25}}
