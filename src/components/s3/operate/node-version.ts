/** The AWS SDK's version is pinned, so users cannot act on its notice about the Node that later versions need. */
export function silenceNodeVersionNotice(): void {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
}
