# shellcheck shell=bash
# Warm pools of EC2 Auto Scaling.

# cloud_enter_service: tells the group that this instance is prepared, and fails until it is meant to run pods.
cloud_enter_service() {
  local state
  state=$(ask_metadata autoscaling/target-lifecycle-state)
  [[ $(machine .warmPool.hookSeconds) == null ]] || complete_launch
  [[ $state == InService ]] || fail "its group wants it $state"
}

# Auto Scaling refuses this while it waits for nothing, as after a reboot.
complete_launch() {
  local file=$RUN_DIR/launch answer
  printf 'Action=CompleteLifecycleAction&Version=2011-01-01&LifecycleHookName=kops-warmpool&%s' \
    "LifecycleActionResult=CONTINUE&AutoScalingGroupName=$GROUP.$CLUSTER_NAME&InstanceId=$NODE_NAME" >"$file"
  answer=$(call_aws autoscaling "$KEELSON_REGION" "$file" "$file.reply" --data-binary "@$file" \
    "${AWS_ENDPOINT_URL:-https://autoscaling.$KEELSON_REGION.$KEELSON_AWS_DOMAIN}/")
  [[ $answer == 200* || $(error_code "$file.reply") == ValidationError ]] ||
    fail "Auto Scaling answered ${answer%% *} $(error_code "$file.reply")"
}
