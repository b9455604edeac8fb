import { Connector } from "../../../../tools/connector.mjs";

class Telegram extends Connector {
  name = "telegram";
  maxLength = 4096;

  /** A token starts with its bot's public id. */
  get queueName() {
    return `telegram-${Number.parseInt(this.setting("TELEGRAM_BOT_TOKEN"), 10)}`;
  }

  endpoint(method) {
    const base = this.setting("TELEGRAM_API_URL", "https://api.telegram.org");
    return { url: `${base}/bot${this.setting("TELEGRAM_BOT_TOKEN")}/${method}`, headers: {} };
  }

  secondsToWait(response, reply) {
    return reply?.parameters?.retry_after ?? super.secondsToWait(response);
  }

  async deliver(chat, text) {
    const { result } = await this.request("POST", "sendMessage", { chat_id: chat, text });
    return String(result.message_id);
  }

  /** Asking from an offset tells Telegram to forget the updates before it. */
  async poll(offset) {
    const { result } = await this.request("POST", "getUpdates", { offset: offset ?? undefined });
    const events = result.flatMap((update) => {
      const message = update.message ?? update.channel_post;
      if (!message) return [];
      return {
        id: String(update.update_id),
        channel: String(message.chat.id),
        from: message.from?.username ?? message.from?.first_name ?? message.chat.title,
        text: message.text ?? message.caption ?? "",
        at: new Date(message.date * 1000).toISOString(),
      };
    });
    return { events, cursor: result.length > 0 ? result.at(-1).update_id + 1 : offset };
  }
}

await new Telegram().main();
