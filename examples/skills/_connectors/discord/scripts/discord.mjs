import { Connector } from "../../../../tools/connector.mjs";

class Discord extends Connector {
  name = "discord";
  maxLength = 2000;

  get queueName() {
    return `discord-${this.setting("DISCORD_CHANNEL_ID")}`;
  }

  endpoint(path) {
    return {
      url: this.setting("DISCORD_API_URL", "https://discord.com/api/v10") + path,
      headers: {
        authorization: `Bot ${this.setting("DISCORD_BOT_TOKEN")}`,
        "user-agent": "DiscordBot (https://agentskills.io, 1.0.0)",
      },
    };
  }

  /** Discord also says when the next request would be refused, which saves making it. */
  secondsToWait(response, reply) {
    const { status, headers } = response;
    if (status === 429) return reply?.retry_after ?? super.secondsToWait(response);
    return headers.get("x-ratelimit-remaining") === "0"
      ? Number(headers.get("x-ratelimit-reset-after"))
      : 0;
  }

  async deliver(channel, content) {
    // With nothing to parse, "@everyone" in the text notifies nobody.
    const message = { content, allowed_mentions: { parse: [] } };
    return (await this.request("POST", messagesOf(channel), message)).id;
  }

  async poll(after) {
    const channel = this.setting("DISCORD_CHANNEL_ID");
    const query = new URLSearchParams({ limit: 100, ...(after && { after }) });
    const newestFirst = await this.request("GET", `${messagesOf(channel)}?${query}`);
    const events = newestFirst
      .filter(({ author }) => !author.bot)
      .map(({ id, author, content, timestamp }) => ({
        id,
        channel,
        from: author.username,
        text: content,
        at: timestamp,
      }))
      .reverse();
    return { events, cursor: newestFirst[0]?.id ?? after };
  }
}

function messagesOf(channel) {
  if (!/^\d+$/.test(channel)) throw new Error(`A channel id is a number, not "${channel}".`);
  return `/channels/${channel}/messages`;
}

await new Discord().main();
