// The package has no types, so this declares the part that we call.
declare module 'jstat' {
  const jStat: {
    studentt: {
      cdf(value: number, degreesOfFreedom: number): number;
      inv(probability: number, degreesOfFreedom: number): number;
    };
  };
  export default jStat;
}
