export interface SuggestedName {
  topic: number;
  name: string;
}
