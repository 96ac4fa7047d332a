import type { Unit } from '../../core/state.ts';
import { plainText } from '../../core/text.ts';
import { listComments, postOnce } from '../../github/comments.ts';
import { isFault } from '../../github/fault.ts';
import { canWrite } from '../../github/repository.ts';
import { countAgain } from './count.ts';
import type { Visit } from './visit.ts';

export async function sendPost(visit: Visit, unit: Unit, key: string): Promise<void> {
  const post = unit.github.posts.find((each) => each.key === key);
  if (!post) return;
  // If the rival has moved or closed since, the comment is withdrawn, which calls this effect off.
  if (post.kind === 'assist') await countAgain(visit, null);
  try {
    const { id, url } = await postOnce(visit.github, post, key, post.text);
    visit.store.feed({ type: 'github/posted', unit: unit.id, key, comment: id, url });
  } catch (error) {
    if (!isFault(error, 'refused', 'missing')) throw error;
    visit.tell({ type: 'github/not-posted', unit: unit.id, key, why: error.message });
  }
}

/** Reads what was said on the issue since our question, by people with write access only. */
export async function readReplies(visit: Visit, unit: Unit, key: string): Promise<void> {
  const post = unit.github.posts.find((each) => each.key === key);
  if (!post) return;
  const { repository, number, comment } = post;
  const replies = [];
  for (const { id, author, body, key: ours } of await listComments(visit.github, repository, number)) {
    if (id <= (comment ?? 0) || ours || author.bot || !body.trim()) continue;
    if (await canWrite(visit.github, repository, author))
      replies.push({ author: author.login, text: plainText(body) });
  }
  visit.tell({ type: 'github/replied', unit: unit.id, key, replies });
}
