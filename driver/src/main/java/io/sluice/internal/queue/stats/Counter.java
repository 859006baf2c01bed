package io.sluice.internal.queue.stats;

/** What is counted for each instance and each template. */
public enum Counter {
  ADMITTED("Admissions that held a slot here"),
  QUEUED("Statements that entered the waiting room"),
  REFUSED("Statements refused on arrival because of this queue"),
  TIMED_OUT("Waits here that ran out of time"),
  CANCELLED("Waits here that were cancelled"),
  OVERDRAFTS("Slots taken over the limit"),
  WOULD_WAIT("In a dry run, statements that would have waited here"),
  WOULD_REFUSE("In a dry run, statements that this queue would have refused");

  private final String meaning;

  Counter(String meaning) {
    this.meaning = meaning;
  }

  public String meaning() {
    return meaning;
  }
}
